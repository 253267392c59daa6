{# The rows of the named `steps`, in the columns that every int_casemix__*_findings model has. `columns` lists those
   that the steps select. Unless it says otherwise, a step's name is its problem, and each of its rows counts as 1.
   `detail` reaches the job's log, so it may name a test, unit or facility. A patient's data may go only in `value`. #}
{% macro findings(steps, source_table=none, columns=['encounter_id']) %}
    {%- for step in steps %}
    {%- set defaults = {'source_table': source_table, 'problem': step, 'encounter_id': none, 'detail': none, 'value': none} %}
    select
        {%- for name, default in defaults.items() %}
        {{ casemix.cast_to('text', name if name in columns else casemix.literal(default)) }} as {{ name }},
        {%- endfor %}
        {{ casemix.cast_to('bigint', 'row_count' if 'row_count' in columns else 1) }} as row_count
    from {{ step }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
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
