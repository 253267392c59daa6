{{ config(enabled=casemix.is_enabled(), materialized='ephemeral') }}

-- A stay needs both a risk and an outcome, so that observed and expected deaths are of the same stays.
select
    risks.encounter_id,
    risks.model_name,
    risks.model_version,
    risks.facility_id,
    risks.diagnosis_group,
    risks.discharge_date,
    {{ casemix.dialect_sql('period_start', 'month', 'risks.discharge_date') }} as month_start,
    risks.predicted_risk,
    risks.observed,
    models.compare_hospitals
from {{ ref('casemix__mortality_risk') }} as risks
inner join {{ ref('casemix__models') }} as models on risks.model_name = models.model_name
where risks.status = 'scored' and risks.observed is not null
