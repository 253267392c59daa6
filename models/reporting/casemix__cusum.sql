{{ config(enabled=casemix.is_enabled()) }}

{% set alarm = casemix.setting('cusum_alarm') %}
{% if alarm <= 0 %}
    {% do casemix.fail('casemix_cusum_alarm must be above 0, not ' ~ alarm ~ '.') %}
{% endif %}
{% set so_far = 'order by day_number rows unbounded preceding' %}

-- The CUSUM is how far the summed weights stand above their lowest level since the last alarm. So each alarm ends a
-- rise of {{ alarm }}, and the alarms up to a day are as many as the rises that fit before it without overlap.
with days as (
    select * from {{ ref('int_casemix__cusum_days') }}
),

never_reset as (
    select
        *,
        level_after - min(level_before) over (partition by series {{ so_far }}) as height
    from days
),

bands as (
    {{ casemix.constant_rows({'below': 'integer'}, [[0], [1]]) }}
),

-- A rise with no shorter one inside it is still short of the alarm before its last day. It therefore starts in
-- the same band of levels or the one below, which keeps this join from pairing every day with every other.
last_days as (
    select
        never_reset.series,
        never_reset.day_number,
        never_reset.level_after,
        floor(never_reset.level_before / {{ alarm }}) - bands.below as first_band
    from never_reset
    cross join bands
    where never_reset.weight > 0 and never_reset.height >= {{ alarm }}
),

rises as (
    select
        last_days.series,
        last_days.day_number,
        max(days.day_number) as first_day
    from last_days
    inner join days on last_days.series = days.series and last_days.first_band = floor(days.level_before / {{ alarm }})
    where days.day_number <= last_days.day_number and last_days.level_after - days.level_before >= {{ alarm }}
    group by last_days.series, last_days.day_number
),

alarms as (
    select
        series,
        min(day_number) as alarm_day
    from ({{ casemix.count_separate_rises('rises') }}) as counted
    group by series, rise_count
),

marked as (
    select
        days.*,
        alarms.alarm_day is not null as is_alarm,
        count(alarms.alarm_day) over (
            partition by days.series order by days.day_number rows between unbounded preceding and 1 preceding
        ) as earlier_alarms
    from days
    left join alarms on days.series = alarms.series and days.day_number = alarms.alarm_day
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
    sum(expected - observed) over (partition by series {{ so_far }}) as expected_minus_observed
from marked
