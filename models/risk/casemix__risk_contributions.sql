{{ config(enabled=casemix.is_enabled(), materialized=casemix.long_view()) }}

{% do casemix.depend_on_model_inputs() %}

{{ casemix.constant_rows({
    'encounter_id': 'text', 'surgery_id': 'text', 'model_name': 'text', 'model_version': 'text', 'step': 'integer',
    'term': 'text', 'contribution': 'double',
}) }}
{% for fitted in casemix.active_models() %}
    union all
    select
        encounter_id,
        {{ 'row_key' if fitted.spec.grain == 'surgery' else 'null' }} as surgery_id,
        '{{ fitted.model_name }}' as model_name,
        '{{ fitted.model_version }}' as model_version,
        step,
        term || coalesce('=' || level, '') as term,
        contribution
    from ({{ casemix.contribution_rows(fitted) }}) as parts
    where contribution is not null
{% endfor %}
