{{ config(enabled=casemix.is_enabled()) }}

-- A CUSUM restarts after each alarm, so each alarm depends on the one before. This finds them without recursion.
-- Call a span of days a rise if its weights sum to the threshold or more. Each alarm ends a rise that began after
-- the alarm before it, so the nth alarm is on the first day by which n rises fit without overlapping.
with days as (
    select * from {{ ref('int_casemix__cusum_days') }}
),

never_reset as (
    select
        *,
        level_after - min(level_before) over (partition by series order by day_number rows unbounded preceding) as cusum
    from days
),

bands as (
    {{ casemix.constant_rows({'below': 'integer'}, [[0], [1]]) }}
),

-- Only rises that reach the threshold on their last day matter. Cut the levels into bands as high as the threshold:
-- such a rise starts in its last day's band or in the one below. So the join need not pair every day with every other.
last_days as (
    select
        never_reset.series,
        never_reset.day_number,
        never_reset.level_after,
        floor(never_reset.level_before / never_reset.threshold) - bands.below as first_band
    from never_reset
    cross join bands
    where never_reset.weight > 0 and never_reset.cusum >= never_reset.threshold
),

rises as (
    select
        last_days.series,
        last_days.day_number,
        max(days.day_number) as first_day
    from last_days
    inner join days
        on last_days.series = days.series and last_days.first_band = floor(days.level_before / days.threshold)
    where days.day_number <= last_days.day_number and last_days.level_after - days.level_before >= days.threshold
    group by last_days.series, last_days.day_number
),

-- From here on a row says: rise_count rises fit between first_day and day_number.
-- Going back in time, the most rises fit if each is the one that starts latest.
round_0 as (
    select
        series,
        day_number,
        false as is_lookup,
        max(first_day) over (partition by series order by day_number rows unbounded preceding) as first_day,
        1 as rise_count
    from rises
),

copies as (
    {{ casemix.constant_rows({'is_lookup': 'boolean'}, [[true], [false]]) }}
),

-- Pointer doubling: in each round, a row looks up the last row that ends before its first_day, adds that row's
-- count and takes its first_day. 16 rounds can count 65,536 rises, or one a day for 179 years.
-- A self-join would double the query plan in every round. So the look-up is a window over two copies of each row:
-- one to be looked up, sorted just after its day_number, and one that looks, sorted at its first_day.
{% set earlier_rows %}over (
    partition by previous.series
    order by case when copies.is_lookup then previous.day_number + 0.5 else previous.first_day end
    rows unbounded preceding
){% endset %}
{% for round in range(1, 17) %}
    round_{{ round }} as (
        select
            previous.series,
            previous.day_number,
            copies.is_lookup,
            max(case when copies.is_lookup then previous.first_day else 0 end) {{ earlier_rows }} as first_day,
            previous.rise_count
            + max(case when copies.is_lookup then previous.rise_count else 0 end) {{ earlier_rows }} as rise_count
        from round_{{ round - 1 }} as previous
        cross join copies
        where not previous.is_lookup
    ){{ ',' if not loop.last }}
{% endfor %}

select
    series,
    min(day_number) as day_number
from round_16
where not is_lookup
group by series, rise_count
