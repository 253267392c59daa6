{# Redshift's text holds 256 bytes. It analyses a new table by itself. #}
{% macro redshift__dialect() %}
    {% set default = casemix.default__dialect() %}
    {{ return(dict(
        default,
        types=dict(default.types, text='varchar(65535)'),
        backslash_escapes=true,
        replace_matches='regexp_replace({0}, {1}, {2})',
        trim="trim(both ' \t\r\n\u00a0' from {0})",
        from_utc="convert_timezone('UTC', {1}, {0})",
        add_seconds='dateadd(second, cast({1} as integer), {0})',
        add_days='cast(dateadd(day, cast({1} as integer), cast({0} as date)) as date)',
        days_between='datediff(day, cast({0} as date), cast({1} as date))',
        before_model='',
        gather_statistics='',
    )) }}
{% endmacro %}
