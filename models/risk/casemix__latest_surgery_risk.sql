{{ config(enabled=casemix.is_enabled(), materialized='view') }}

with steps as (
    select
        *,
        lag(predicted_risk) over (partition by surgery_id, model_name order by step) as previous_risk,
        row_number() over (partition by surgery_id, model_name order by step desc) as recency
    from {{ ref('casemix__surgery_risk') }}
    where status = 'scored'
)

select
    surgery_id,
    encounter_id,
    model_name,
    model_version,
    step,
    predicted_risk,
    previous_risk,
    predicted_risk - previous_risk as risk_change,
    observed
from steps
where recency = 1
