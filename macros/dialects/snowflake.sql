{# regexp_like would match only the whole text. #}
{% macro snowflake__dialect() %}
    {% set default = casemix.default__dialect() %}
    {{ return(dict(
        default,
        types=dict(default.types, timestamp='timestamp_ntz'),
        upper_case_names=true,
        backslash_escapes=true,
        views_survive_rebuilds=true,
        matches='(regexp_count({0}, {1}) > 0)',
        replace_matches='regexp_replace({0}, {1}, {2})',
        trim="trim({0}, ' \\t\\r\\n\u00a0')",
        try_number='try_cast({0} as double)',
        try_timestamp='try_cast({0} as timestamp_ntz)',
        to_utc="cast(convert_timezone('UTC', {0}) as timestamp_ntz)",
        from_utc="convert_timezone('UTC', {1}, {0})",
        add_seconds='dateadd(second, cast({1} as bigint), {0})',
        add_days='dateadd(day, {1}, cast({0} as date))',
        days_between='datediff(day, cast({0} as date), cast({1} as date))',
        bit_or='bitor_agg({0})',
        bit_and='bitand({0}, {1})',
        before_model='',
        gather_statistics='',
    )) }}
{% endmacro %}
