{{ config(enabled=casemix.is_enabled()) }}

with months as (
    {{ casemix.withheld_months(ref('int_casemix__feed_verdicts')) }}
),

sized as (
    select
        *,
        count(*) over (partition by model_name, facility_id, cause) as months_of_cause
    from months
)

select
    sized.model_name,
    stays.encounter_id,
    nullif(sized.month_start, {{ casemix.no_date() }}) as month_start,
    sized.cause,
    sized.months_of_cause,
    sized.lowers_ratio,
    sized.spares_principal,
    sized.deaths_stopped
from sized
inner join {{ ref('int_casemix__feed_stays') }} as stays
    on sized.facility_id = stays.facility_id and sized.month_start = stays.month_start
