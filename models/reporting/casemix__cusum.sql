{{ config(enabled=casemix.is_enabled()) }}

{% set so_far = 'order by day_number rows unbounded preceding' %}

-- The CUSUM is how far the summed weights stand above their lowest level since the last alarm.
with days as (
    select * from {{ ref('int_casemix__cusum_days') }}
),

alarms as (
    select * from {{ ref('int_casemix__cusum_alarms') }}
),

marked as (
    select
        days.*,
        alarms.day_number is not null as is_alarm,
        count(alarms.day_number) over (
            partition by days.series order by days.day_number rows between unbounded preceding and 1 preceding
        ) as earlier_alarms
    from days
    left join alarms on days.series = alarms.series and days.day_number = alarms.day_number
)

select
    model_name,
    model_version,
    facility_id,
    discharge_date,
    encounters,
    observed,
    expected,
    greatest(0, level_after - min(level_before) over (partition by series, earlier_alarms {{ so_far }})) as cusum,
    is_alarm,
    sum(expected - observed) over (partition by series {{ so_far }}) as expected_minus_observed,
    reference_ratio,
    threshold
from marked
