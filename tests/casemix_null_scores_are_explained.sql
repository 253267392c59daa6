{{ config(enabled=casemix.is_enabled()) }}

-- A score is null only for a reason that data quality lists. The result is a count, so it names no stay.
-- depends_on: {{ ref('int_casemix__quality_gate') }}
with unexplained as (
    select encounter_id
    from {{ ref('casemix__encounter_scores') }}
    where
        (charlson_index is null and {{ casemix.is_present('diagnoses') }})
        or (diagnosis_group is null and {{ casemix.is_present('diagnoses.is_principal') }})
        or (laps is null and {{ casemix.is_present('labs') }} and {{ casemix.is_present('encounters.admitted_at') }})
    except distinct
    select encounter_id
    from {{ ref('casemix__data_quality_rows') }}
    where severity <> 'info'
)

select count(*) as stay_count
from unexplained
having count(*) > 0
