{{ config(enabled=casemix.is_enabled()) }}

with months as (
    select
        model_name,
        month_start,
        count(*) as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(predicted_risk) as expected,
        avg(power(observed - predicted_risk, 2)) as brier
    from {{ ref('int_casemix__counted_stays') }}
    where month_start is not null
    group by model_name, month_start
)

select
    months.model_name,
    totals.model_version,
    months.month_start,
    {{ casemix.is_complete("'month'", 'months.month_start') }} as is_complete,
    months.encounters,
    months.observed,
    months.expected,
    {{ casemix.ratio_columns() }},
    months.brier
from months
inner join {{ ref('int_casemix__model_totals') }} as totals on months.model_name = totals.model_name
