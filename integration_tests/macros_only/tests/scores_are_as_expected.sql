select claims.claim
from {{ ref('claims') }} as claims
left join {{ ref('comorbidity') }} as scores on claims.claim = scores.encounter_id
where scores.charlson_index is distinct from claims.expected_charlson
