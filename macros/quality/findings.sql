{# The columns of every int_casemix__*_findings model. Each argument is SQL.
   `detail` is shown in messages, so it names a test, unit or facility; `value` may be a patient's. #}
{% macro finding(source_table, problem, encounter_id='encounter_id', detail='null', value='null', row_count='1') -%}
    {{ casemix.cast_to('text', source_table) }} as source_table,
    {{ casemix.cast_to('text', problem) }} as problem,
    {{ casemix.cast_to('text', encounter_id) }} as encounter_id,
    {{ casemix.cast_to('text', detail) }} as detail,
    {{ casemix.cast_to('text', value) }} as value,
    {{ casemix.cast_to('bigint', row_count) }} as row_count
{%- endmacro %}


{# A finding for each of `rows` and each of `rules`, {problem: condition}, that holds for it. #}
{% macro findings_where(table, rows, rules) %}
    {%- for problem, condition in rules.items() %}
    {{ 'union all' if not loop.first }}
    select {{ casemix.finding(casemix.literal(table), casemix.literal(problem), **kwargs) }}
    from {{ rows }}
    where {{ condition }}
    {%- endfor %}
{% endmacro %}


{# A finding for each column of each of `rows` that is unreadable, or a placeholder, as `kind` says. #}
{% macro column_findings(kind, table, rows) %}
    select {{ casemix.finding(casemix.literal(table), "'" ~ kind ~ "_' || named.name", **kwargs) }}
    from {{ rows }} as damaged
    inner join (
        {{ casemix.constant_rows({'name': 'text'}, casemix.contract()[table].columns | batch(1) | list) }}
    ) as named on damaged.{{ kind }}_columns like '% ' || named.name || ' %'
    where damaged.{{ kind }}_columns is not null
{% endmacro %}


{# The identifiers (key_name, key_value) by which a row of another table can belong to each stay. #}
{% macro stay_keys() -%}
    (
        {%- for key in ['encounter_id', 'patient_id'] %}
        select encounter_id, {{ casemix.cast_to('text', casemix.literal(key)) }} as key_name, {{ key }} as key_value
        from {{ ref('casemix', 'casemix__encounters') }}
        where {{ key }} is not null
        {{ 'union all' if loop.first }}
        {%- endfor %}
    )
{%- endmacro %}


{# The stays whose LAPS looks normal only because their results never reached them. #}
{% macro stays_with_lost_labs() -%}
    (
        select distinct encounter_id
        from {{ ref('casemix', 'casemix__data_quality_rows') }}
        where source_table = 'labs' and problem in (
            'gone_missing', 'no_known_test', 'none_in_window', 'identifier_differs', 'identifiers_do_not_match'
        )
    )
{%- endmacro %}
