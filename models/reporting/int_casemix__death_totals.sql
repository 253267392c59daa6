{{ config(enabled=casemix.is_enabled()) }}

-- Deaths as they went in, and as they came out. This is a model so that its test has one parent.
with models as (
    select * from {{ ref('casemix__models') }}
    where is_active and compare_hospitals
),

-- Deaths in hospital are counted in the input itself. Any other outcome exists only as its model computes it.
deaths as (
    select
        models.model_name,
        encounters.facility_id,
        1 as supplied,
        0 as reported
    from {{ ref('casemix__encounters') }} as encounters
    cross join models
    where
        encounters.died_in_hospital and models.outcome = 'died_in_hospital' and models.grain = 'stay'
        and not models.by_episode

    union all

    select
        models.model_name,
        episodes.first_facility_id as facility_id,
        count(distinct episodes.episode_id) as supplied,
        0 as reported
    from {{ ref('casemix__encounters') }} as encounters
    inner join {{ ref('casemix__episodes') }} as episodes on encounters.encounter_id = episodes.encounter_id
    cross join models
    where encounters.died_in_hospital and models.outcome = 'died_in_hospital' and models.by_episode
    group by models.model_name, episodes.first_facility_id

    union all

    select
        risks.model_name,
        risks.facility_id,
        1 as supplied,
        0 as reported
    from {{ ref('casemix__mortality_risk') }} as risks
    inner join models on risks.model_name = models.model_name
    where risks.has_event and models.outcome <> 'died_in_hospital'

    union all

    select
        model_name,
        facility_id,
        0 as supplied,
        observed + deaths_not_counted as reported
    from {{ ref('casemix__facility_mortality') }}
    where period_grain = 'all'
)

select
    model_name,
    facility_id,
    {{ casemix.whole_sum('supplied') }} as deaths_supplied,
    {{ casemix.whole_sum('reported') }} as deaths_reported
from deaths
group by model_name, facility_id
