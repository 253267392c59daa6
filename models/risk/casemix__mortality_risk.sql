{{ config(enabled=casemix.is_enabled()) }}

select
    encounter_id,
    model_name,
    model_version,
    stratum,
    predicted_risk,
    observed,
    status,
    cast(points as integer) as points,
    facility_id,
    diagnosis_group,
    row_date as discharge_date,
    has_event
from ({{ casemix.risk_rows('stay', casemix.active_models()) }}) as risks
