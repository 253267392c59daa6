{{ config(enabled=casemix.is_enabled(), materialized='ephemeral') }}

-- A stay counts if it has both a risk and an outcome, so that observed and expected deaths are of the same stays,
-- and if its feed is sound.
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
    risks.has_event,
    risks.status,
    models.compare_hospitals,
    withheld.cause as fault,
    withheld.months_of_cause,
    risks.status = 'scored' and risks.observed is not null and withheld.cause is null as is_counted,
    withheld.cause is not null and {{ casemix.is_in_population('risks.status') }} as is_withheld,
    risks.status = 'scored' and risks.observed is not null and coalesce(withheld.lowers_ratio, true) as is_at_least
from {{ ref('casemix__mortality_risk') }} as risks
inner join {{ ref('casemix__models') }} as models on risks.model_name = models.model_name
left join {{ ref('int_casemix__withheld_stays') }} as withheld
    on risks.model_name = withheld.model_name and risks.encounter_id = withheld.encounter_id
