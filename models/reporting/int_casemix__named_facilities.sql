{{ config(enabled=casemix.is_enabled()) }}

with facilities as (
    select * from ({{ casemix.of_lead_model('casemix__facility_mortality') }}) as periods
    where period_grain = 'all'
),

judged as (
    select
        *,
        {{ casemix.can_show('model_name', 'facility_id', 'case when outlier is null then 0 else 1 end, encounters') }}
            as is_named
    from facilities
),

-- The cover needs deaths in every month. It takes in small facilities, most of whose periods would be hidden anyway.
sized as (
    select
        judged.*,
        count(*) over () as peers,
        coalesce(sum(judged.expected) over (
            order by judged.is_named, judged.expected, judged.facility_id
            rows between unbounded preceding and 1 preceding
        ), 0) as covered,
        2.5 * (totals.suppress_below - 1)
        * {{ casemix.dialect_sql('days_between', 'totals.first_date', 'totals.last_date') }} / 30.0 as enough
    from judged
    inner join {{ ref('int_casemix__model_totals') }} as totals on judged.model_name = totals.model_name
)

select
    facility_id,
    coalesce(peers = 1 or covered >= enough or 3 * expected >= enough, true) as has_periods
from sized
where is_named
