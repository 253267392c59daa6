{% macro default__dialect() %}
    {# Without try_cast, a pattern must let through only what casts: no 30 February, no 1e999. #}
    {% set number = '^[-+]?([0-9]{{1,30}}[.]?[0-9]{{0,30}}|[.][0-9]{{1,30}})([eE][-+]?[0-9]{{1,2}})?$' %}
    {% set any_year = '[12][0-9]{{3}}-((0?[1-9]|1[0-2])-(0?[1-9]|1[0-9]|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|(0?[13578]|1[02])-31)' %}
    {% set leap_day = '([12][0-9](0[48]|[2468][048]|[13579][26])|2000)-0?2-29' %}
    {% set time = '([ T]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{{1,9}})?)?)?' %}
    {# Compiling our long expressions to machine code takes several times as long as running them. #}
    {% set without_jit = "select set_config(name, 'off', true) from pg_settings where name = 'jit'" %}
    {{ return({
        'types': {
            'text': 'text', 'double': 'double precision', 'integer': 'integer', 'bigint': 'bigint',
            'boolean': 'boolean', 'date': 'date', 'timestamp': 'timestamp',
        },
        'quote_mark': '"',
        'upper_case_names': false,
        'backslash_escapes': false,
        'group_mark': '\\',
        'views_survive_rebuilds': false,
        'holds_long_views': true,

        'matches': '({0} ~ {1})',
        'replace_matches': "regexp_replace({0}, {1}, {2}, 'g')",
        'trim': "btrim({0}, ' \u00a0' || chr(9) || chr(10) || chr(13))",
        'word': "split_part({0}, ' ', {1})",
        'md5': 'md5({0})',
        'try_number': "case when {0} ~ '" ~ number ~ "' then cast({0} as double precision) end",
        'try_timestamp': "case when {0} ~ '^(" ~ any_year ~ '|' ~ leap_day ~ ')' ~ time ~ "$' then cast({0} as timestamp) end",
        'to_utc': "timezone('UTC', {0})",
        'from_utc': "timezone({1}, timezone('UTC', {0}))",
        'add_seconds': "({0} + ({1}) * interval '1 second')",
        'add_days': '(cast({0} as date) + ({1}))',
        'days_between': '(cast({1} as date) - cast({0} as date))',
        'period_start': "cast(date_trunc('{0}', {1}) as date)",
        'bit_or': 'bit_or({0})',
        'bit_and': '({0} & {1})',
        'before_model': without_jit,
        'gather_statistics': 'analyze {0}',
    }) }}
{% endmacro %}


{# PostgreSQL copies a subquery's expression into each place that names it, unless the subquery has an offset.
   It may sort a whole table to join a few of its rows, unless they are filtered first. #}
{% macro postgres__dialect() %}
    {{ return(dict(casemix.default__dialect(), compute_once='offset 0', filters_before_joins=true, no_rows='unnest(cast(null as {0}[]))')) }}
{% endmacro %}
