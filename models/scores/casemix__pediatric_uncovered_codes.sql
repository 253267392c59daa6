{{ config(enabled=casemix.is_enabled(), materialized='view') }}

with deaths as (
    select encounters.encounter_id
    from {{ ref('casemix__encounters') }} as encounters
    inner join {{ ref('int_casemix__follow_up') }} as follow_up on encounters.encounter_id = follow_up.encounter_id
    where
        encounters.age_years >= 1 and encounters.age_years < 15
        and follow_up.is_index_discharge
        and not coalesce(encounters.died_in_hospital, false)
        and {{ casemix.dialect_sql('days_between', 'encounters.discharged_at', 'follow_up.died_on') }} between 0 and 365
),

diagnoses as (
    select diagnoses.*
    from {{ casemix.counted_diagnoses(ref('stg_casemix__diagnoses')) }} as diagnoses
    inner join deaths on diagnoses.encounter_id = deaths.encounter_id
    where diagnoses.is_counted
),

codes as (
    {{ casemix.distinct_codes('diagnoses', 'diagnoses') }}
),

-- Cardiac arrest and donor codes are no candidates.
covered as (
    {{ casemix.match_codes('codes', casemix.union_of_code_sets(['pediatric', 'pediatric_excluded']), []) }}
)

select
    codes.clean_system as code_system,
    codes.clean_code as code,
    cast(count(distinct diagnoses.encounter_id) as integer) as deaths
from diagnoses
inner join codes on {{ casemix.same_code('diagnoses', 'codes') }}
left join covered on {{ casemix.same_code('diagnoses', 'covered') }}
where covered.code is null
group by codes.clean_system, codes.clean_code
