{{ config(enabled=casemix.is_enabled()) }}

-- Grouping the stays into thin slices of log risk is much faster than sorting them.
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

-- Parts merge into bands that are large enough to show. A band ends at a large part, if the rest is large too.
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
),

ratios as (
    select
        *,
        {{ casemix.ratio_columns() }},
        {{ casemix.rate_columns('bands') }}
    from bands
)

{% set from_top = 'over (order by band desc rows unbounded preceding)' %}
select
    *,
    expected_rate * ratio_lower as observed_rate_lower,
    expected_rate * ratio_upper as observed_rate_upper,
    {{ casemix.cast_to('double', 'sum(observed) ' ~ from_top) }} / nullif(sum(observed) over (), 0) as sensitivity,
    {{ casemix.cast_to('double', 'sum(encounters - observed) ' ~ from_top) }}
    / nullif(sum(encounters - observed) over (), 0) as false_positive_rate
from ratios
where {{ casemix.is_large() }}
