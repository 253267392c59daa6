{{ config(enabled=casemix.is_enabled()) }}

-- Where the data do not say which diagnoses arose in hospital, any that can is taken to have done so, unless an earlier
-- stay of the patient had it. The rule is the same for every hospital, even one that does say.
{% set diagnoses = ref('stg_casemix__diagnoses') %}
{% set encounters = ref('casemix__encounters') %}

with supplied as (
    select * from {{ diagnoses }}
    where {{ casemix.literal(casemix.lacks_present_on_admission()) }}
),

supplied_codes as (
    {{ casemix.distinct_codes('supplied', 'diagnoses') }}
),

acute_matches as (
    {{ casemix.match_codes('supplied_codes', casemix.code_lists(['may_arise_in_hospital']), ['category']) }}
),

listed as (
    select
        code_system,
        code,
        {{ casemix.code_label('min(clean_system)', 'substr(min(clean_code), 1, 3)') }} as category,
        count(case when category = 'chronic' then 1 end) = 0 as may_arise
    from acute_matches
    group by code_system, code
),

listed_rows as (
    select
        supplied.encounter_id,
        supplied.code_system,
        supplied.code,
        listed.may_arise,
        stays.admitted_at,
        min(case when stays.patient_id is not null then stays.admitted_at end)
            over (partition by coalesce(stays.patient_id, stays.encounter_id), listed.category) as first_admitted_at
    from supplied
    inner join listed on {{ casemix.same_code('supplied', 'listed') }}
    inner join {{ encounters }} as stays on supplied.encounter_id = stays.encounter_id
),

complications as (
    select distinct
        encounter_id,
        code_system,
        code
    from listed_rows
    where may_arise and coalesce(first_admitted_at >= admitted_at, true)
),

marked as (
    select
        supplied.encounter_id,
        supplied.code_system,
        supplied.code,
        supplied.is_principal,
        supplied.unreadable_columns,
        case
            when complications.code is not null and not coalesce(supplied.is_principal, false) then 'N' else 'Y'
        end as present_on_admission
    from supplied
    left join complications
        on supplied.encounter_id = complications.encounter_id and {{ casemix.same_code('supplied', 'complications') }}
)

select
    {% for name, column in casemix.chronic_columns().items() %}
        {{ name }} as {{ column }},
    {% endfor %}
    encounter_id as casemix_chronic_encounter_id
from ({{ casemix.wide_scores(
    ['charlson', 'charlson_deyo', 'elixhauser'], 'marked', encounters, {'count_complications': false}
) }}) as scores
