{{ config(enabled=casemix.is_enabled()) }}

-- Each facility's discharges in every month from its first to the last of the data, beside its usual number.
with discharges as (
    select
        feed.facility_id,
        feed.month_start,
        count(*) as stays,
        count(case when feed.among = 'deaths' then 1 end) as deaths,
        sum(feed.crude_risk) as expected
    from {{ ref('int_casemix__feed_stays') }} as feed
    inner join {{ ref('casemix__encounters') }} as encounters on feed.encounter_id = encounters.encounter_id
    where encounters.discharged_at is not null
    group by feed.facility_id, feed.month_start
),

years as (
    select distinct {{ casemix.dialect_sql('period_start', 'year', 'month_start') }} as year_start from discharges
),

steps as (
    {{ casemix.constant_rows({'days': 'integer'}, range(0, 365, 31) | batch(1) | list) }}
),

calendar as (
    select
        {{ casemix.dialect_sql('period_start', 'month', casemix.dialect_sql('add_days', 'year_start', 'days')) }}
            as month_start
    from years
    cross join steps
),

facilities as (
    select
        facility_id,
        min(month_start) as first_month,
        max(max(month_start)) over () as last_month
    from discharges
    group by facility_id
),

months as (
    select
        facilities.facility_id,
        calendar.month_start,
        {{ casemix.dialect_sql('days_between', 'calendar.month_start', casemix.dialect_sql(
            'period_start', 'month', casemix.dialect_sql('add_days', 'calendar.month_start', 31)
        )) }} as days,
        {{ casemix.cast_to('double', 'coalesce(discharges.stays, 0)') }} as stays,
        coalesce(discharges.deaths, 0) as deaths,
        coalesce(discharges.expected, 0) as expected
    from facilities
    inner join calendar on calendar.month_start between facilities.first_month and facilities.last_month
    left join discharges
        on facilities.facility_id = discharges.facility_id and calendar.month_start = discharges.month_start
)

-- The usual number is that of the month in which a typical stay ended, so a trickle of stray months does not lower it.
{% set around = 'over (partition by facility_id order by month_start rows between 12 preceding and 12 following)' %}
select
    *,
    days * sum(stays * stays / days) {{ around }} / nullif(sum(stays) {{ around }}, 0) as usual_stays
from months
