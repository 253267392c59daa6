{{ config(enabled=casemix.is_enabled()) }}

with months as (
    {{ casemix.withheld_months(ref('int_casemix__feed_verdicts')) }}
)

select
    months.model_name,
    stays.encounter_id,
    nullif(months.month_start, {{ casemix.no_date() }}) as month_start,
    months.cause,
    months.lowers_ratio
from months
inner join {{ ref('int_casemix__feed_stays') }} as stays
    on months.facility_id = stays.facility_id and months.month_start = stays.month_start
