{{ config(enabled=casemix.is_enabled()) }}

-- Only cells that are published are summed: a true total less those cells would give away the hidden ones.
with periods as (
    select
        model_name,
        period_grain,
        period_start,
        is_complete,
        {{ casemix.whole_sum('encounters') }} as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(expected) as expected
    from ({{ casemix.of_lead_model('casemix__published_mortality') }}) as cells
    where not is_suppressed
    group by model_name, period_grain, period_start, is_complete
)

select
    *,
    {{ casemix.ratio_columns() }}
from periods
