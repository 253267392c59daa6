{{ config(enabled=casemix.is_enabled()) }}

with scored as (
    {{ casemix.score_conditions(['pediatric'], ref('stg_casemix__diagnoses'), encounters=ref('casemix__encounters')) }}
)

select
    encounters.encounter_id,
    scored.{{ casemix.condition_columns(['pediatric']) | join(', scored.') }}
from {{ ref('casemix__encounters') }} as encounters
left join scored on encounters.encounter_id = scored.encounter_id
