{{ config(enabled=casemix.is_enabled()) }}

{% for name, models in {
    'principal_diagnosis_only': casemix.principal_only_models(),
    'transfers_received': casemix.received_transfer_models(),
}.items() %}
    {{ 'union all' if not loop.first }}
    select
        {{ casemix.cast_to('text', casemix.literal(name)) }} as check_name,
        model_name,
        encounter_id,
        predicted_risk,
        observed
    from ({{ casemix.risk_rows('stay', models) }}) as risks
    where status = 'scored'
{% endfor %}
