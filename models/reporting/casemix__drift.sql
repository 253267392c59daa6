{{ config(enabled=casemix.is_enabled()) }}

-- Limits follow the peers, so a change that all of them share flags nobody. This is where it shows.
with cells as (
    select * from {{ ref('casemix__facility_mortality') }}
    where ratio_status = 'ok'
),

medians as (
    {{ casemix.with_median_ratio('cells', 'model_name, period_grain, period_start') }}
),

periods as (
    select
        model_name,
        model_version,
        period_grain,
        period_start,
        count(*) as facilities,
        {{ casemix.whole_sum('observed') }} as observed,
        {{ casemix.cast_to('double', 'sum(observed)') }} as o,
        sum(expected) as expected,
        max(median_ratio) as median_ratio
    from medians
    group by model_name, model_version, period_grain, period_start
),

-- The median must have moved too, or it is a few large hospitals that changed.
moved as (
    select
        *,
        case
            when o > 1.1 * expected and coalesce(median_ratio > 1.05, true) then 'high'
            when o < expected / 1.1 and coalesce(median_ratio < 1 / 1.05, true) then 'low'
        end as side
    from periods
)

select
    model_name,
    model_version,
    period_grain,
    period_start,
    facilities,
    observed,
    expected,
    {{ casemix.ratio_columns() }},
    median_ratio,
    {{ casemix.cast_to('text', 'case
        when side is null then null
        when ' ~ casemix.log_poisson_tail('o', 'expected') ~ ' < ln(0.001) then side
    end') }} as drift
from moved
