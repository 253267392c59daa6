{{ config(enabled=casemix.is_enabled()) }}

with encounters as (
    select * from {{ ref('casemix__encounters') }}
),

scored as (
    {{ casemix.charlson(ref('stg_casemix__diagnoses'), encounters=ref('casemix__encounters')) }}
)

select
    encounters.encounter_id,
    {% for column in casemix.condition_columns(['charlson', 'charlson_deyo']) %}
        scored.{{ column }},
    {% endfor %}
    age_bands.points as age_points
from encounters
left join scored on encounters.encounter_id = scored.encounter_id
{{ casemix.join_band('age_bands', "'charlson_age'", "'years'", 'encounters.age_years') }}
