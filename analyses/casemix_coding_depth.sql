{{ config(enabled=casemix.is_enabled()) }}

-- Does a hospital look good because it records more illness? Compare its comorbidities with its ratio.
with coding as (
    select
        encounters.facility_id,
        avg({{ casemix.cast_to('double', 'scores.elixhauser_count') }}) as conditions_per_stay
    from {{ ref('casemix__encounters') }} as encounters
    inner join {{ ref('casemix__encounter_scores') }} as scores on encounters.encounter_id = scores.encounter_id
    group by encounters.facility_id
)

select
    facilities.model_name,
    facilities.facility_id,
    coding.conditions_per_stay,
    facilities.ratio,
    facilities.outlier
from {{ ref('casemix__facility_mortality') }} as facilities
inner join coding on facilities.facility_id = coding.facility_id
where facilities.period_grain = 'all'
order by facilities.model_name asc, coding.conditions_per_stay desc
