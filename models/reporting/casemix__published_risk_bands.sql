{{ config(enabled=casemix.is_enabled()) }}

-- Thin slices of log risk spare sorting the stays.
with slices as (
    select
        model_name,
        floor(50 * ln(predicted_risk + 1e-9)) as slice,
        count(*) as encounters,
        sum(observed) as observed,
        sum(predicted_risk) as expected
    from ({{ casemix.of_lead_model('int_casemix__counted_stays') }}) as stays
    group by model_name, floor(50 * ln(predicted_risk + 1e-9))
),

-- Up to 20 parts, with equal shares of the expected deaths and at least 15 each.
placed as (
    select
        *,
        floor(
            (sum(expected) over (order by slice rows unbounded preceding) - expected / 2)
            / greatest(15, sum(expected) over () / 20)
        ) as part
    from slices
),

parts as (
    select
        model_name,
        part,
        sum(encounters) as encounters,
        sum(observed) as observed,
        sum(expected) as expected
    from placed
    group by model_name, part
),

-- A band ends at a part that is large, if what lies above is large too.
{% set above = 'over (order by part rows between 1 following and unbounded following)' %}
cut as (
    select
        *,
        {{ casemix.is_large() }}
        and {{ casemix.is_large('sum(observed) ' ~ above, 'sum(encounters) ' ~ above) }} as ends_band
    from parts
),

numbered as (
    select
        *,
        1 + count(case when ends_band then 1 end) over (
            order by part rows between unbounded preceding and 1 preceding
        ) as band
    from cut
),

bands as (
    select
        model_name,
        band,
        {{ casemix.whole_sum('encounters') }} as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(expected) as expected
    from numbered
    group by model_name, band
)

{% set from_top = 'over (order by band desc rows unbounded preceding)' %}
select
    *,
    {{ casemix.ratio_columns() }},
    {{ casemix.cast_to('double', 'sum(observed) ' ~ from_top) }} / nullif(sum(observed) over (), 0) as sensitivity,
    {{ casemix.cast_to('double', 'sum(encounters - observed) ' ~ from_top) }}
    / nullif(sum(encounters - observed) over (), 0) as false_positive_rate
from bands
where {{ casemix.is_large() }}
