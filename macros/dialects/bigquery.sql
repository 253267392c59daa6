{# A time on the hospital's clock is a datetime here, and as text it must have its seconds. md5 returns bytes. #}
{% macro bigquery__dialect() %}
    {% set default = casemix.default__dialect() %}
    {% set with_seconds = "regexp_replace({0}, '([ T][0-9]+:[0-9]+)$', '\\\\1:00')" %}
    {{ return(dict(
        default,
        types=dict(default.types, text='string', double='float64', integer='int64', bigint='int64', boolean='bool', timestamp='datetime'),
        quote_mark='`',
        backslash_escapes=true,
        views_survive_rebuilds=true,
        matches='regexp_contains({0}, {1})',
        replace_matches='regexp_replace({0}, {1}, {2})',
        trim="trim({0}, ' \\t\\r\\n\u00a0')",
        word="split({0}, ' ')[safe_ordinal({1})]",
        md5='to_hex(md5({0}))',
        try_number='safe_cast({0} as float64)',
        try_timestamp='safe_cast(' ~ with_seconds ~ ' as datetime)',
        to_utc="datetime({0}, 'UTC')",
        from_utc="datetime(timestamp({0}, 'UTC'), {1})",
        add_seconds='datetime_add({0}, interval cast({1} as int64) second)',
        add_days='date_add(cast({0} as date), interval cast({1} as int64) day)',
        days_between='date_diff(cast({1} as date), cast({0} as date), day)',
        period_start='date_trunc(cast({1} as date), {0})',
        before_model='',
        gather_statistics='',
    )) }}
{% endmacro %}
