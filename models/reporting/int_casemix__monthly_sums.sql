{{ config(enabled=casemix.is_enabled()) }}

with sums as (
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
)

-- Where a facility treats over 90% of a diagnosis group, the model has few others to learn that group's risks from.
select
    *,
    case
        when
            sum(encounters) over (partition by model_name, diagnosis_group, facility_id)
            > 0.9 * sum(encounters) over (partition by model_name, diagnosis_group)
            then expected
        else 0
    end as expected_without_peers
from sums
