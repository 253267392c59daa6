{{ config(enabled=casemix.is_enabled()) }}

with grouped as (
    {{ casemix.diagnosis_groups(ref('stg_casemix__diagnoses'), all_are_principal='false') }}
)

select
    encounters.encounter_id,
    grouped.principal_code_system,
    grouped.principal_code,
    grouped.diagnosis_group,
    grouped.diagnosis_group_name,
    grouped.body_system,
    grouped.match_type
from {{ ref('casemix__encounters') }} as encounters
left join grouped on encounters.encounter_id = grouped.encounter_id
