{{ config(enabled=casemix.is_enabled()) }}

select
    encounter_id,
    model_name,
    model_version,
    facility_id,
    diagnosis_group,
    discharge_date,
    predicted_risk
from {{ ref('int_casemix__counted_stays') }}
where compare_hospitals and observed = 1 and predicted_risk < {{ casemix.setting('low_risk_below') }}
