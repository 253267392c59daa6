{{ config(enabled=casemix.is_enabled()) }}

-- What a patient's other stays add to each stay. A stay with no patient_id is a patient of its own.
{% set register_date = casemix.setting('deaths_complete_through') %}
{% set register_ends = "cast('" ~ register_date ~ "' as date)" %}

with supplied as (
    select
        encounters.encounter_id,
        encounters.followed_until,
        coalesce(encounters.placeholder_columns like '% followed_until %', false)
        and encounters.followed_until is not null as is_still_followed,
        encounters.discharged_at,
        coalesce(encounters.facility_id, '') as facility_key,
        coalesce('p' || encounters.patient_id, 'e' || encounters.encounter_id) as patient_key,
        cast(coalesce(encounters.discharged_at, encounters.admitted_at) as date) as last_seen_on,
        coalesce(
            case
                when encounters.died_in_hospital and backwards.encounter_id is null
                    then cast(encounters.discharged_at as date)
            end,
            encounters.death_date
        ) as died_on,
        case
            when encounters.died_in_hospital or {{ casemix.is_unreadable('encounters', ['death_date']) }} then 1 else 0
        end as may_have_died
    from {{ ref('casemix__encounters') }} as encounters
    left join {{ ref('int_casemix__impossible_stays') }} as backwards
        on encounters.encounter_id = backwards.encounter_id and backwards.problem = 'discharge_before_admission'
),

-- A patient who is followed until 9999-12-31 is known to be alive up to the last real date of the facility.
last_dates as (
    select
        facility_key,
        coalesce(max(case when not is_still_followed then followed_until end), max(last_seen_on)) as last_date
    from supplied
    group by facility_key
),

stays as (
    select
        supplied.encounter_id,
        supplied.discharged_at,
        supplied.facility_key,
        supplied.patient_key,
        supplied.last_seen_on,
        supplied.died_on,
        supplied.may_have_died,
        case when supplied.is_still_followed then last_dates.last_date else supplied.followed_until end
            as followed_until
    from supplied
    inner join last_dates on supplied.facility_key = last_dates.facility_key
),

data_span as (
    select min(discharged_at) as first_discharge from stays
),

followed_shares as (
    select
        facility_key,
        max(followed_until) as follow_up_ends,
        avg(case when died_on is null then null when followed_until is null then 0e0 else 1e0 end) as of_the_dead,
        avg(case when died_on is not null then null when followed_until is null then 0e0 else 1e0 end) as of_the_living
    from stays
    group by facility_key
),

-- A blank followed_until means no follow-up, except where a facility mostly leaves it blank for the dead alone.
-- Where it is mostly the dead who have one, nobody is followed, or only they would have an outcome.
facilities as (
    select
        facility_key,
        case when not coalesce(2 * of_the_living < of_the_dead, false) then follow_up_ends end as follow_up_ends,
        2 * of_the_dead < of_the_living as omits_it_for_the_dead
    from followed_shares
),

patients as (
    select
        encounter_id,
        patient_key,
        facility_key,
        discharged_at,
        max(followed_until) over (partition by patient_key) as followed_until,
        min(died_on) over (partition by patient_key) as died_on,
        max(may_have_died) over (partition by patient_key) as may_have_died,
        max(
            case when followed_until > last_seen_on then followed_until else coalesce(last_seen_on, followed_until) end
        ) over (partition by patient_key) as last_seen_on,
        lag(discharged_at) over (
            partition by patient_key order by discharged_at nulls last, {{ casemix.dialect_sql('md5', 'encounter_id') }}
        ) as previous_discharge
    from stays
)

select
    patients.encounter_id,
    patients.patient_key,
    patients.died_on,
    {% if register_date %}
        {{ register_ends }} as follow_up_ends,
        false as lacks_follow_up,
    {% else %}
        case
            when patients.followed_until is not null or facilities.omits_it_for_the_dead then facilities.follow_up_ends
        end as follow_up_ends,
        facilities.follow_up_ends is null or (
            patients.followed_until is null
            and not coalesce(facilities.omits_it_for_the_dead and patients.died_on is not null, false)
        ) as lacks_follow_up,
    {% endif %}
    case
        when patients.died_on is not null then patients.died_on
        when
            patients.may_have_died = 0
            then {{ register_ends if register_date else 'patients.last_seen_on' }}
    end as known_until,
    coalesce(
        {{ casemix.dialect_sql('days_between', 'patients.previous_discharge', 'patients.discharged_at') }} > 730, true
    )
        as is_index_discharge,
    {{ casemix.dialect_sql('days_between', 'data_span.first_discharge', 'patients.discharged_at') }}
    < 730 as has_short_history
from patients
inner join facilities on patients.facility_key = facilities.facility_key
cross join data_span
