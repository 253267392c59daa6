{{ config(enabled=casemix.is_enabled(), materialized='view') }}

{% set spec = casemix.shipped_models().pediatric_1y %}

with deaths as (
    select encounter_id
    from {{ ref('int_casemix__features') }}
    where
        {{ casemix.dialect_sql('days_between', spec.outcome.of, 'died_on') }}
        between 0 and {{ spec.outcome.death_within_days }}
        and not is_impossible
        {% for condition in spec.exclude.values() %}
            and not coalesce({{ condition }}, false)
        {% endfor %}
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
