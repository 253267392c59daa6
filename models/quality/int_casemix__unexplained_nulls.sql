{{ config(enabled=casemix.is_enabled()) }}

-- Stays with a null score and no error or warning to explain it. This is a model so that its test has one parent:
-- dbt runs a test when any of its parents is selected, even if the others were never built.
select encounter_id
from {{ ref('casemix__encounter_scores') }}
where
    (charlson_index is null and {{ casemix.is_present('diagnoses') }})
    or (diagnosis_group is null and {{ casemix.is_present('diagnoses.is_principal') }})
    or (laps is null and {{ casemix.is_present('labs') }} and {{ casemix.is_present('encounters.admitted_at') }})

{{ dbt.except() }}

select encounter_id
from {{ ref('casemix__data_quality_rows') }}
where severity <> 'info'
