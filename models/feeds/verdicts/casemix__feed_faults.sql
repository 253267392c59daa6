{{ config(enabled=casemix.is_enabled()) }}

with faults as (
    select
        withheld.model_name,
        risks.facility_id,
        withheld.cause,
        min(withheld.month_start) as first_month,
        max(withheld.month_start) as last_month,
        count(*) as encounters,
        count(case when risks.has_event then 1 end) as deaths,
        sum(risks.predicted_risk) as expected
    from {{ ref('int_casemix__withheld_stays') }} as withheld
    inner join {{ ref('casemix__mortality_risk') }} as risks
        on withheld.model_name = risks.model_name and withheld.encounter_id = risks.encounter_id
    group by withheld.model_name, risks.facility_id, withheld.cause
),

measures as (
    select
        model_name,
        facility_id,
        cause,
        measure,
        row_number() over (partition by model_name, facility_id, cause order by sum(impact) desc, measure asc) as place
    from {{ ref('int_casemix__feed_verdicts') }}
    where verdict = 'fault'
    group by model_name, facility_id, cause, measure
)

select
    faults.*,
    measures.measure as main_measure,
    {{ casemix.cast_to('text', 'causes.description') }} as description,
    {{ casemix.cast_to('text', 'causes.fix') }} as fix
from faults
inner join {{ ref('casemix_feed_causes') }} as causes on faults.cause = causes.cause
inner join measures
    on
        faults.model_name = measures.model_name and coalesce(faults.facility_id, '') = measures.facility_id
        and faults.cause = measures.cause and measures.place = 1
