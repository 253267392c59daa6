{{ config(enabled=casemix.is_enabled()) }}

select
    diagnosis_groups.encounter_id,
    diagnosis_groups.diagnosis_group,
    charlson.charlson_index,
    charlson.charlson_quan,
    charlson.charlson_deyo,
    charlson.age_points as charlson_age_points,
    elixhauser.elixhauser_van_walraven,
    elixhauser.elixhauser_swiss,
    elixhauser.elixhauser_count,
    laps.laps,
    pimr.pimr
from {{ ref('casemix__diagnosis_groups') }} as diagnosis_groups
inner join {{ ref('casemix__charlson') }} as charlson on diagnosis_groups.encounter_id = charlson.encounter_id
inner join {{ ref('casemix__elixhauser') }} as elixhauser on diagnosis_groups.encounter_id = elixhauser.encounter_id
inner join {{ ref('casemix__laps') }} as laps on diagnosis_groups.encounter_id = laps.encounter_id
inner join {{ ref('casemix__pimr') }} as pimr on diagnosis_groups.encounter_id = pimr.encounter_id
