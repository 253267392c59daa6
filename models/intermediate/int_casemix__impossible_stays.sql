{{ config(enabled=casemix.is_enabled()) }}

-- Each stay that cannot have happened as it is recorded, and why. No model scores these.
{% set first_identifier = 'length(encounter_id), ' ~ casemix.dialect_sql('md5', 'encounter_id') %}
{# Hospitals may each number their patients from 1, so between them the person must match too. #}
{% set same_person -%}
    {0}.patient_id = {1}.patient_id and ({0}.facility = {1}.facility or (
        coalesce(abs({0}.birth_year - {1}.birth_year) <= 2, true) and coalesce({0}.sex = {1}.sex, true)
    ))
{%- endset %}

with encounters as (
    select
        *,
        coalesce(facility_id, '') as facility
    from {{ ref('casemix__encounters') }}
),

-- Where deaths are dated only to their month or year, all fall on one day of it, and can contradict no stay.
rounded as (
    select facility
    from encounters
    where death_date is not null
    group by facility
    having count(distinct death_date) >= 3 and count(distinct extract(day from death_date)) = 1
),

stays as (
    select
        encounters.encounter_id,
        encounters.patient_id,
        encounters.facility,
        encounters.sex,
        encounters.admitted_at,
        encounters.discharged_at,
        encounters.died_in_hospital,
        cast(encounters.admitted_at as date) as admitted_on,
        cast(encounters.discharged_at as date) as discharged_on,
        case when rounded.facility is null then encounters.death_date end as death_date,
        {{ casemix.cast_to('integer', casemix.birth_year('encounters')) }} as birth_year,
        -- A discharge with no time of day may be on the day of admission.
        coalesce(
            encounters.discharged_at < encounters.admitted_at
            and encounters.discharged_at <> {{ casemix.cast_to('timestamp', 'cast(encounters.admitted_at as date)') }},
            false
        ) as ends_before_start
    from encounters
    left join rounded on encounters.facility = rounded.facility
),

deaths as (
    select
        patient_id,
        facility,
        sex,
        birth_year,
        min(case when died_in_hospital then coalesce(discharged_on, death_date) else death_date end) as died_on
    from stays
    where (died_in_hospital or death_date is not null) and not ends_before_start
    group by patient_id, facility, sex, birth_year
),

after_death as (
    select distinct stays.encounter_id
    from stays
    inner join deaths on {{ same_person.format('stays', 'deaths') }}
    where deaths.died_on < stays.admitted_on
),

dated as (
    select
        stays.*,
        case
            when stays.ends_before_start then 'discharge_before_admission'
            when stays.death_date < stays.admitted_on or after_death.encounter_id is not null
                then 'death_before_admission'
            when not stays.died_in_hospital and stays.death_date < stays.discharged_on then 'discharge_after_death'
        end as problem
    from stays
    left join after_death on stays.encounter_id = after_death.encounter_id
),

repeated as (
    select
        patient_id,
        discharged_at
    from stays
    group by patient_id, discharged_at
    having count(*) > 1
),

-- Copies go whether living or dead: dropping only the second deaths of a doubled extract would halve its ratio.
-- Two stays with no length may both be real.
copies as (
    select
        dated.encounter_id,
        row_number() over (
            partition by
                dated.patient_id, dated.facility, dated.admitted_at, dated.discharged_at, dated.birth_year,
                dated.died_in_hospital
            order by {{ first_identifier }}
        ) as copy_number
    from dated
    inner join repeated on dated.patient_id = repeated.patient_id and dated.discharged_at = repeated.discharged_at
    where dated.problem is null and coalesce(dated.discharged_at > dated.admitted_at, true)
),

-- Where both ends of a transfer record the death, it belongs to the last.
fatal as (
    select
        *,
        row_number() over (
            partition by patient_id
            order by discharged_at desc nulls last, admitted_at desc nulls last, {{ first_identifier }}
        ) as from_last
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

select distinct
    fatal.encounter_id,
    'died_twice' as problem
from fatal
inner join fatal as later on {{ same_person.format('fatal', 'later') }}
where later.from_last < fatal.from_last
