{{ config(enabled=casemix.is_enabled()) }}

-- Each stay that cannot have happened as it is recorded, and why. No model scores these.
with stays as (
    select
        *,
        cast(admitted_at as date) as admitted_on,
        cast(discharged_at as date) as discharged_on,
        -- A discharge with no time of day may be on the day of admission.
        coalesce(
            discharged_at < admitted_at
            and discharged_at <> {{ casemix.cast_to('timestamp', 'cast(admitted_at as date)') }},
            false
        ) as ends_before_start
    from {{ ref('casemix__encounters') }}
),

deaths as (
    select
        patient_id,
        min(case when died_in_hospital then coalesce(discharged_on, death_date) else death_date end) as died_on
    from stays
    where (died_in_hospital or death_date is not null) and not ends_before_start
    group by patient_id
),

dated as (
    select
        stays.*,
        case
            when stays.ends_before_start then 'discharge_before_admission'
            when stays.death_date < stays.admitted_on or deaths.died_on < stays.admitted_on
                then 'death_before_admission'
            when not stays.died_in_hospital and stays.death_date < stays.discharged_on then 'discharge_after_death'
        end as problem
    from stays
    left join deaths on stays.patient_id = deaths.patient_id
),

-- Copies go first, living and dead alike: dropping only the second deaths of a doubled extract would halve its ratio.
{% set first_identifier = 'length(encounter_id), ' ~ casemix.dialect_sql('md5', 'encounter_id') %}
repeated as (
    select
        patient_id,
        admitted_at
    from stays
    group by patient_id, admitted_at
    having count(*) > 1
),

copies as (
    select
        dated.encounter_id,
        row_number() over (
            partition by
                dated.patient_id, dated.facility_id, dated.admitted_at, dated.discharged_at, dated.age_years,
                dated.died_in_hospital
            order by {{ first_identifier }}
        ) as copy_number
    from dated
    inner join repeated on dated.patient_id = repeated.patient_id and dated.admitted_at = repeated.admitted_at
    where dated.problem is null and dated.discharged_at > dated.admitted_at
),

-- Where both ends of a transfer record the death, it belongs to the last.
fatal as (
    select
        encounter_id,
        row_number() over (
            partition by patient_id
            order by discharged_at desc nulls last, admitted_at desc nulls last, {{ first_identifier }}
        ) as death_number
    from dated
    where problem is null and died_in_hospital and patient_id is not null
)

select
    encounter_id,
    problem
from dated
where problem is not null

union all

select
    encounter_id,
    'repeated_stay' as problem
from copies
where copy_number > 1

union all

select
    encounter_id,
    'died_twice' as problem
from fatal
where death_number > 1
