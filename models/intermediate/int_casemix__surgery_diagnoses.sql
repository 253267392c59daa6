{{ config(enabled=casemix.is_enabled()) }}

-- The diagnoses of patients who had surgery. A cancer that is being operated on was there before the operation,
-- so here it is a comorbidity, and not the principal diagnosis.
with operated as (
    select
        stays.encounter_id,
        stays.patient_id
    from {{ ref('casemix__encounters') }} as stays
    where stays.encounter_id in (select surgeries.encounter_id from {{ ref('stg_casemix__surgeries') }} as surgeries)
),

stays as (
    select encounter_id from operated
    where patient_id is null
    union all
    select other_stays.encounter_id
    from {{ ref('casemix__encounters') }} as other_stays
    where other_stays.patient_id in (select operated.patient_id from operated)
),

diagnoses as (
    select diagnoses.*
    from {{ ref('stg_casemix__diagnoses') }} as diagnoses
    inner join stays on diagnoses.encounter_id = stays.encounter_id
),

codes as (
    {{ casemix.distinct_codes('diagnoses', 'diagnoses') }}
),

cancers as (
    select distinct
        code_system,
        code
    from (
        {{ casemix.match_codes('codes', casemix.code_lists(['charlson', 'pospom']), ['category']) }}
    ) as matches
    where category in ('cancer', 'metastatic_cancer')
)

select
    {{ casemix.input_columns(
        'diagnoses', 'diagnoses', {'is_principal': 'diagnoses.is_principal and cancers.code is null'}
    ) }}
from diagnoses
left join cancers on {{ casemix.same_code('diagnoses', 'cancers') }}
