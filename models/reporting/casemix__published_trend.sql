{{ config(enabled=casemix.is_enabled()) }}

-- A total less its published cells is the sum of the hidden ones. That is safe if nothing is hidden, or if they
-- include a cell of the pool (a null facility_id) that could itself be shown.
with periods as (
    select
        cells.model_name,
        cells.period_grain,
        cells.period_start,
        {{ casemix.whole_sum('encounters') }} as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(expected) as expected
    from ({{ casemix.of_lead_model('int_casemix__period_cells') }}) as cells
    group by cells.model_name, cells.period_grain, cells.period_start
    having
        count(case when cells.facility_id is null and cells.is_shown then 1 end) = 1
        or sum(case when cells.is_shown then 0 else cells.encounters end) = 0
),

drifts as (
    select
        model_name,
        period_grain,
        period_start,
        drift,
        median_ratio is not null as has_peers
    from {{ ref('casemix__drift') }}
),

lead_months as (
    {{ casemix.of_lead_model('int_casemix__monthly_sums') }}
),

statuses as (
    select
        period_grain,
        period_start,
        {{ casemix.ratio_status() }} as ratio_status,
        {{ casemix.rounded_count('deaths_not_counted') }} as deaths_not_counted
    from ({{ casemix.period_totals(
        'lead_months', 'model_name', ['encounters', 'encounters_withheld', 'deaths_not_counted'], [], ['main_fault']
    ) }}) as sums
)

select
    periods.model_name,
    periods.period_grain,
    periods.period_start,
    {{ casemix.is_complete('periods.period_grain', 'periods.period_start') }} as is_complete,
    periods.encounters,
    periods.observed,
    periods.expected,
    {{ casemix.ratio_columns("ratio_status = 'ok'") }},
    {{ casemix.rate_columns('periods') }},
    statuses.ratio_status,
    case when periods.period_grain = 'all' then statuses.deaths_not_counted end as deaths_not_counted,
    drift.drift,
    drift.has_peers
from periods
inner join {{ ref('int_casemix__model_totals') }} as totals on periods.model_name = totals.model_name
inner join statuses
    on {{ casemix.same_period('periods', 'statuses') }}
left join drifts as drift
    on periods.model_name = drift.model_name and {{ casemix.same_period('periods', 'drift') }}
{{ casemix.join_short_periods('periods.period_grain', 'periods.period_start') }}
