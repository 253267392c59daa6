{{ config(enabled=casemix.is_enabled()) }}

-- What is wrong with a stay's codes taken together. int_casemix__checked_codes checks each code alone.
{% set contents = ref('int_casemix__stay_contents') %}

with no_diagnoses as (
    select encounter_id from {{ contents }}
    where not has_diagnoses and {{ casemix.is_present('diagnoses') }}
),

no_principal_diagnosis as (
    select encounter_id from {{ contents }}
    where has_diagnoses and not has_principal and {{ casemix.is_present('diagnoses.is_principal') }}
),

several_principal_diagnoses as (
    select encounter_id from {{ contents }}
    where has_several_principals
),

-- If a stay's own diagnoses can all be read and it still has no score, the cause is a stay in its lookback.
unreadable_earlier_stay as (
    select contents.encounter_id
    from {{ contents }} as contents
    inner join {{ ref('casemix__charlson') }} as charlson on contents.encounter_id = charlson.encounter_id
    where contents.has_diagnoses and charlson.charlson_index is null

    {{ dbt.except() }}

    select key_value as encounter_id
    from {{ ref('int_casemix__tallies') }}
    where
        source_table = 'diagnoses'
        and (
            unreadable_columns is not null
            or problem in ('unknown_code_system', 'code_too_short', 'code_does_not_fit_system')
        )
),

grouped_by_prefix as (
    select * from {{ ref('casemix__diagnosis_groups') }}
    where principal_code_system = 'icd10cm' and match_type = 'prefix'
),

-- Only six characters are compared. The seventh tells a first visit from a later one, and never makes a code new.
newer_codes as (
    select codes.principal_code
    from (select distinct principal_code from grouped_by_prefix) as codes
    inner join {{ ref('casemix_icd10cm_codes') }} as known on substr(codes.principal_code, 1, 3) = known.category
    where ' ' || known.endings not like '% .' || substr(codes.principal_code, 4, 3) || '%'
),

code_newer_than_map as (
    select
        encounter_id,
        principal_code as value
    from grouped_by_prefix
    where principal_code in (select newer_codes.principal_code from newer_codes)
),

not_in_cci as (
    select encounter_id from {{ ref('int_casemix__index_procedures') }}
    where is_readable and clean_system <> 'cci'
)

{{ casemix.findings(
    ['no_diagnoses', 'no_principal_diagnosis', 'several_principal_diagnoses', 'unreadable_earlier_stay'], 'diagnoses'
) }}
union all
{{ casemix.findings(['code_newer_than_map'], 'diagnoses', columns=['encounter_id', 'value']) }}
union all
{{ casemix.findings(['not_in_cci'], 'procedures') }}
