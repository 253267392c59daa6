{{ config(enabled=casemix.is_enabled(), materialized='view') }}

-- The children of the shipped model pediatric_1y who died within a year of discharge.
with deaths as (
    select encounter_id
    from {{ ref('int_casemix__features') }}
    where
        {{ casemix.dialect_sql('days_between', 'discharged_at', 'died_on') }} between 0 and 365
        and age_years >= 1 and age_years < 15
        and coalesce(is_index_discharge, true)
        and not coalesce(died_in_hospital, false)
        and not is_impossible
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
    {{ casemix.match_codes('codes', casemix.code_lists(['pediatric', 'pediatric_excluded']), []) }}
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
