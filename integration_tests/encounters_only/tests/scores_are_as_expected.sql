-- A score whose input is absent is unknown, not zero.
select encounters.encounter_id
from {{ ref('encounters') }} as encounters
left join {{ ref('casemix__encounter_scores') }} as scores on encounters.encounter_id = scores.encounter_id
where
    scores.charlson_age_points is distinct from encounters.expected_age_points
    or coalesce(scores.charlson_index, scores.laps, scores.pimr) is not null
