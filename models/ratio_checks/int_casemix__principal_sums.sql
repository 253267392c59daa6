{{ config(enabled=casemix.is_enabled()) }}

-- Without its terms of secondary diagnoses and labs, a model's risks are too low, most of all for the old and in grave
-- diagnoses. So they are scaled to the network's full risks, by age and urgency and then by diagnosis group.
-- Scaling them to the deaths instead would let a specialist be its own yardstick.
with stays as (
    select
        placed.model_name,
        placed.facility_id,
        placed.month_start,
        placed.diagnosis_group,
        cast(floor(encounters.age_years / 5) as integer) as age_band,
        encounters.admission_type,
        placed.observed,
        risks.predicted_risk,
        case when placed.is_counted then placed.predicted_risk end as full_risk,
        placed.is_unfollowed,
        placed.observed is not null and coalesce(placed.spares_principal, true)
        and (placed.status = 'scored' or placed.diagnosis_group is not null) as is_counted,
        not coalesce(placed.spares_principal, true) as is_withheld
    from {{ ref('int_casemix__placed_stays') }} as placed
    inner join {{ ref('int_casemix__check_risks') }} as risks
        on placed.model_name = risks.model_name and placed.encounter_id = risks.encounter_id
    inner join {{ ref('casemix__encounters') }} as encounters on placed.encounter_id = encounters.encounter_id
    where risks.check_name = 'principal_diagnosis_only'
),

cells as (
    select
        stays.model_name,
        stays.facility_id,
        stays.month_start,
        stays.diagnosis_group,
        stays.age_band,
        stays.admission_type,
        {{ casemix.check_columns() }},
        coalesce(sum(stays.full_risk), 0) as full_risks,
        sum(case when stays.full_risk is not null then stays.predicted_risk else 0 end) as partial_risks
    from stays
    group by
        stays.model_name, stays.facility_id, stays.month_start, stays.diagnosis_group, stays.age_band,
        stays.admission_type
),

by_age as (
    select
        *,
        coalesce(
            sum(full_risks) over (partition by model_name, age_band, admission_type)
            / nullif(sum(partial_risks) over (partition by model_name, age_band, admission_type), 0),
            1
        ) as age_factor
    from cells
),

-- Two expected deaths are added to each group, or a small one would give back its own hospital's coding.
by_group as (
    select
        *,
        age_factor * (sum(full_risks) over (partition by model_name, diagnosis_group) + 2)
        / (sum(age_factor * partial_risks) over (partition by model_name, diagnosis_group) + 2) as factor
    from by_age
)

select
    model_name,
    facility_id,
    month_start,
    {{ casemix.scaled_check_columns('factor') }}
from by_group
group by model_name, facility_id, month_start
