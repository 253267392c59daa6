{{ config(enabled=casemix.is_enabled()) }}

with facilities as (
    select * from ({{ casemix.of_lead_model('casemix__facility_mortality') }}) as periods
    where period_grain = 'all' and encounters > 0
),

marked as (
    select
        *,
        {{ casemix.can_show('model_name', 'facility_id', 'case when outlier is null then 0 else 1 end, encounters') }}
            as is_named
    from facilities
),

-- Complementary suppression. A month's total can be published only if its hidden cells add up to a large one. So the
-- unnamed facilities, and then the smallest named ones, have all their periods hidden, until this pool expects enough
-- deaths a month. A facility that alone expects a third of that keeps its periods.
sized as (
    select
        marked.*,
        count(*) over () as facility_count,
        coalesce(sum(marked.expected) over (
            order by marked.is_named, marked.expected, marked.facility_id
            rows between unbounded preceding and 1 preceding
        ), 0) as expected_in_pool,
        2.5 * (totals.suppress_below - 1)
        * {{ casemix.dialect_sql('days_between', 'totals.first_date', 'totals.last_date') }} / 30.0 as expected_needed
    from marked
    inner join {{ ref('int_casemix__model_totals') }} as totals on marked.model_name = totals.model_name
)

select
    facility_id,
    coalesce(facility_count = 1 or expected_in_pool >= expected_needed or 3 * expected >= expected_needed, true)
        as has_periods
from sized
where is_named
