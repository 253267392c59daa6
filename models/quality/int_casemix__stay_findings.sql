{{ config(enabled=casemix.is_enabled()) }}

-- What is missing from a row of encounters, or contradicts the rest of it.
{% set stays = ref('casemix__encounters') %}

-- A blank is a null in a column that was supplied. A value that could not be read is null too, but is no blank.
with blanks as (
    {% for column in [
        'admitted_at', 'discharged_at', 'age_years', 'died_in_hospital', 'facility_id', 'admission_type'
    ] %}
        select
            '{{ column }}' as column_name,
            stays.encounter_id,
            stays.admitted_at,
            stays.discharged_at,
            stays.birth_date
        from {{ stays }} as stays
        where
            stays.{{ column }} is null
            and {{ casemix.is_present('encounters.' ~ column) }}
            and not {{ casemix.is_unreadable('stays', [column]) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

no_admission_time as (
    select encounter_id from blanks
    where column_name = 'admitted_at' and {{ casemix.is_present('labs') }}
),

missing_discharged_at as (
    select encounter_id from blanks
    where column_name = 'discharged_at'
),

missing_age_years as (
    select encounter_id from blanks
    where column_name = 'age_years' and (birth_date is null or admitted_at is null)
),

-- A stay that is still open has no outcome yet.
missing_died_in_hospital as (
    select encounter_id from blanks
    where
        column_name = 'died_in_hospital'
        and (discharged_at is not null or not {{ casemix.is_present('encounters.discharged_at') }})
),

missing_facility_id as (
    select encounter_id from blanks
    where column_name = 'facility_id'
),

missing_admission_type as (
    select encounter_id from blanks
    where column_name = 'admission_type'
),

missing_followed_until as (
    select encounter_id from {{ ref('int_casemix__follow_up') }}
    where lacks_follow_up and {{ casemix.is_present('encounters.followed_until') }}
),

-- Staging works the age out from these two dates, and leaves it null if it is out of range.
impossible_age as (
    select encounter_id from {{ stays }}
    where age_years is null and birth_date is not null and admitted_at is not null
),

contradictory_death as (
    select encounter_id from {{ stays }}
    where
        died_in_hospital
        and death_date >= cast(admitted_at as date)
        and {{ casemix.dialect_sql('days_between', 'discharged_at', 'death_date') }} not between -1 and 1
),

admission_without_time_of_day as (
    select encounter_id from {{ stays }}
    where admitted_at is not null and admitted_at_is_date and {{ casemix.is_present('labs') }}
),

impossible_stays as (
    select * from {{ ref('int_casemix__impossible_stays') }}
)

{{ casemix.findings([
    'no_admission_time', 'missing_discharged_at', 'missing_age_years', 'missing_died_in_hospital',
    'missing_facility_id', 'missing_admission_type', 'missing_followed_until', 'impossible_age',
    'contradictory_death', 'admission_without_time_of_day',
], 'encounters') }}
union all
{{ casemix.findings(['impossible_stays'], 'encounters', columns=['problem', 'encounter_id']) }}
