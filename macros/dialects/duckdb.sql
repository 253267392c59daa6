{% macro duckdb__dialect() %}
    {{ return(dict(
        casemix.default__dialect(),
        views_survive_rebuilds=true,
        matches='regexp_matches({0}, {1})',
        trim="trim({0}, ' \t\r\n\u00a0')",
        try_number="try_cast(replace({0}, '_', '?') as double)",
        try_timestamp='case when regexp_matches({0}, {1}) then try_cast({0} as timestamp) end',
        add_seconds='({0} + to_microseconds(cast(({1}) as bigint) * 1000000))',
        gather_statistics='',
    )) }}
{% endmacro %}
