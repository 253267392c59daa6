{{ config(enabled=casemix.is_enabled()) }}

with sums as (
    select
        stays.model_name,
        stays.month_start,
        {{ casemix.counted_columns() }},
        avg(case when stays.is_counted then power(stays.observed - stays.predicted_risk, 2) end) as brier
    from {{ ref('int_casemix__placed_stays') }} as stays
    where stays.month_start is not null and {{ casemix.is_reported() }}
    group by stays.model_name, stays.month_start
),

months as (
    select
        *,
        {{ casemix.ratio_status() }} as ratio_status
    from sums
)

select
    months.model_name,
    totals.model_version,
    months.month_start,
    {{ casemix.is_complete("'month'", 'months.month_start') }} as is_complete,
    months.encounters,
    months.observed,
    months.expected,
    {{ casemix.ratio_columns("ratio_status = 'ok'") }},
    months.brier,
    months.ratio_status,
    months.deaths_not_counted
from months
inner join {{ ref('int_casemix__model_totals') }} as totals on months.model_name = totals.model_name
{{ casemix.join_short_periods("'month'", 'months.month_start') }}
