{{ config(enabled=casemix.is_enabled()) }}

select
    stays.model_name,
    stays.model_version,
    stays.facility_id,
    stays.diagnosis_group,
    stays.month_start,
    {{ casemix.additive_columns() }}
from {{ ref('int_casemix__placed_stays') }} as stays
left join {{ ref('casemix__encounters') }} as encounters on stays.encounter_id = encounters.encounter_id
where stays.compare_hospitals and {{ casemix.is_reported() }}
group by stays.model_name, stays.model_version, stays.facility_id, stays.diagnosis_group, stays.month_start
