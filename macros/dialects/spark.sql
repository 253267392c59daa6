{# A plain timestamp is an instant in the session's zone, where a day may have 23 hours. timestamp_ntz needs Spark 3.4.
   The default metastore, Derby, refuses a view of more than 32,700 characters. #}
{% macro spark__dialect() %}
    {# The feed checks have more steps than the analyzer resolves in its default of 100 rounds. #}
    {% set default = casemix.default__dialect() %}
    {{ return(dict(
        default,
        types=dict(default.types, text='string', double='double', timestamp='timestamp_ntz'),
        quote_mark='`',
        backslash_escapes=true,
        group_mark='$',
        views_survive_rebuilds=true,
        holds_long_views=false,
        matches='regexp_like({0}, {1})',
        replace_matches='regexp_replace({0}, {1}, {2})',
        trim="btrim({0}, ' \\t\\r\\n\u00a0')",
        try_number='case when regexp_like({0}, \'[0-9.]$\') then try_cast({0} as double) end',
        try_timestamp='try_cast({0} as timestamp_ntz)',
        to_utc="convert_timezone('UTC', cast({0} as timestamp_ntz))",
        from_utc="convert_timezone('UTC', {1}, {0})",
        add_seconds='({0} + make_dt_interval(0, 0, 0, {1}))',
        add_days='date_add(cast({0} as date), cast({1} as integer))',
        days_between='datediff(cast({1} as date), cast({0} as date))',
        period_start="trunc(cast({1} as date), '{0}')",
        before_model='set spark.sql.analyzer.maxIterations = 500',
        gather_statistics='',
    )) }}
{% endmacro %}
