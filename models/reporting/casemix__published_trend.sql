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
)

select
    periods.model_name,
    periods.period_grain,
    periods.period_start,
    {{ casemix.is_complete('periods.period_grain', 'periods.period_start') }} as is_complete,
    periods.encounters,
    periods.observed,
    periods.expected,
    {{ casemix.ratio_columns() }},
    {{ casemix.rate_columns('periods') }}
from periods
inner join {{ ref('int_casemix__model_totals') }} as totals on periods.model_name = totals.model_name
