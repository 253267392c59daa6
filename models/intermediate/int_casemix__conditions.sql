{{ config(enabled=casemix.is_enabled()) }}

-- One pass over the diagnoses serves every comorbidity score.
with masks as (
    {{ casemix.condition_masks(
        casemix.conditions() | list, ref('stg_casemix__diagnoses'), encounters=ref('casemix__encounters')
    ) }}
)

select
    encounters.encounter_id,
    {% for mask in casemix.mask_layout().values() | map(attribute='mask') | unique %}
        masks.{{ mask }},
    {% endfor %}
    {{ casemix.band_points('charlson_age', 'years', 'encounters.age_years') }} as age_points
from {{ ref('casemix__encounters') }} as encounters
left join masks on encounters.encounter_id = masks.encounter_id
