{% macro duckdb__dialect() %}
    {{ return(dict(
        casemix.default__dialect(),
        views_survive_rebuilds=true,
        matches='regexp_matches({0}, {1})',
        trim="trim({0}, ' \u00a0' || chr(9) || chr(10) || chr(13))",
        try_number="try_cast(replace({0}, '_', '?') as double)",
        try_timestamp='try_cast({0} as timestamp)',
        add_seconds='({0} + to_microseconds(cast(({1}) as bigint) * 1000000))',
        before_model='',
        gather_statistics='',
    )) }}
{% endmacro %}
