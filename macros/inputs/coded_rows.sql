{# `rows` of diagnoses or procedures, each with one code and, if it can be known, its system.
   Most tables are so already, and are returned as they are. #}
{% macro coded_rows(table, rows, default_system) %}
    {% set found = casemix.query_rows(
        'select count(case when ' ~ casemix._is_list(table, casemix.spaced_codes('code')) ~ ' then 1 end) as lists, '
        ~ 'count(case when ' ~ casemix.is_missing('code_system') ~ ' and not ' ~ casemix.is_missing_code() ~ ' then 1 end) as without_system '
        ~ 'from (select code_system, code from (' ~ rows ~ ') as coded group by code_system, code) as spellings'
    )[0] %}
    {% set rows = casemix._one_code_a_row(table, rows) if found.lists else rows %}
    {{ return(casemix._with_systems(table, rows, default_system) if found.without_system else rows) }}
{% endmacro %}


{# Each part must be long enough for a code, so that 428,0 with a decimal comma is not taken for two. #}
{% macro _is_list(table, spaced) %}
    {% set code = '[0-9A-Z][0-9A][0-9A-Z][-.0-9A-Z]*' if table == 'diagnoses' else '[0-9A-Z]([.]?[0-9A-Z]){2}[-.^0-9A-Z]*' %}
    {{ return(casemix.matches(spaced, '^' ~ code ~ '( ' ~ code ~ ')+$')) }}
{% endmacro %}


{# A cell of up to 100 codes becomes a row for each. Only the first can be principal. #}
{% macro _one_code_a_row(table, rows) %}
    with supplied as ({{ rows }}),

    lists as (
        select cell, codes, length(codes) - length(replace(codes, ' ', '')) + 1 as code_count
        from (select code as cell, {{ casemix.spaced_codes('code') }} as codes from supplied group by code) as cells
        where {{ casemix._is_list(table, 'codes') }}
    ),

    digits as ({{ casemix.constant_rows({'digit': 'integer'}, range(10) | batch(1) | list) }}),

    numbers as (select 10 * tens.digit + ones.digit + 1 as n from digits as tens cross join digits as ones),

    parts as (
        select lists.cell, places.n as place, {{ casemix.dialect_sql('word', 'lists.codes', 'places.n') }} as code
        from lists
        inner join numbers as counts on lists.code_count = counts.n
        inner join numbers as places on counts.n >= places.n
    )

    select
        {{ casemix.input_columns(table, 'supplied', {
            'code': 'coalesce(parts.code, supplied.code)',
            'is_principal': 'case when parts.place > 1 then false else supplied.is_principal end',
        }) }}
    from supplied
    left join parts on supplied.code = parts.cell
{% endmacro %}


{# A code with no system takes the default, or else the one that its stay gives for the same code. #}
{% macro _with_systems(table, rows, default_system) %}
    {%- set stated = 'case when not ' ~ casemix.is_missing('code_system') ~ ' then code_system end' %}
    {%- set of_twin = 'max(' ~ stated ~ ') over (partition by encounter_id, ' ~ casemix.clean_code('code') ~ ')' %}
    select
        {{ casemix.input_columns(table, 'supplied', {
            'code_system': 'coalesce(' ~ [stated, casemix.literal(default_system), of_twin, "''"] | join(', ') ~ ')',
        }) }}
    from ({{ rows }}) as supplied
{% endmacro %}
