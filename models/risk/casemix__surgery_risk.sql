{{ config(enabled=casemix.is_enabled()) }}

select
    row_key as surgery_id,
    encounter_id,
    model_name,
    model_version,
    step,
    predicted_risk,
    observed,
    status,
    facility_id,
    row_date as surgery_date
from ({{ casemix.risk_rows('surgery', casemix.active_models()) }}) as risks
