select encounters.encounter_id
from {{ ref('encounters') }} as encounters
left join {{ ref('casemix__encounter_scores') }} as scores on encounters.encounter_id = scores.encounter_id
left join {{ ref('casemix__surgery_scores') }} as surgeries on encounters.encounter_id = surgeries.encounter_id
where
    scores.charlson_index is distinct from encounters.expected_charlson
    or scores.laps is distinct from encounters.expected_laps
    or surgeries.surgical_apgar is distinct from encounters.expected_apgar
