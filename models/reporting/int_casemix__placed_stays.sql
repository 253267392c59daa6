{{ config(enabled=casemix.is_enabled(), materialized='ephemeral') }}

-- A stay counts if it has both a risk and an outcome, so that observed and expected deaths are of the same stays,
-- and if its feed is sound.
{% set has_both = "risks.status = 'scored' and risks.observed is not null and unfollowed.encounter_id is null" %}

select
    risks.encounter_id,
    risks.model_name,
    risks.model_version,
    risks.facility_id,
    risks.diagnosis_group,
    risks.discharge_date,
    {{ casemix.dialect_sql('period_start', 'month', 'risks.discharge_date') }} as month_start,
    risks.predicted_risk,
    case when unfollowed.encounter_id is null then risks.observed end as observed,
    risks.has_event,
    risks.status,
    models.compare_hospitals,
    withheld.cause as fault,
    withheld.months_of_cause,
    withheld.spares_principal,
    {{ has_both }} and withheld.cause is null as is_counted,
    withheld.cause is not null and {{ casemix.is_in_population('risks.status') }} as is_withheld,
    {{ has_both }} and coalesce(withheld.lowers_ratio, true) as is_at_least,
    risks.status = 'scored' and unfollowed.encounter_id is not null and withheld.cause is null as is_unfollowed
from {{ ref('casemix__mortality_risk') }} as risks
inner join {{ ref('casemix__models') }} as models on risks.model_name = models.model_name
left join {{ ref('int_casemix__withheld_stays') }} as withheld
    on risks.model_name = withheld.model_name and risks.encounter_id = withheld.encounter_id
left join {{ ref('int_casemix__unfollowed_transfers') }} as unfollowed
    on risks.model_name = unfollowed.model_name and risks.encounter_id = unfollowed.encounter_id
