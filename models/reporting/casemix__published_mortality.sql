{{ config(enabled=casemix.is_enabled()) }}

with periods as (
    select * from {{ ref('int_casemix__period_cells') }}
),

named as (
    select * from {{ ref('int_casemix__named_facilities') }}
),

facilities as (
    select * from {{ ref('casemix__facility_mortality') }}
    where period_grain = 'all' and model_name in (select periods.model_name from periods)
),

pooled as (
    select
        facilities.model_name,
        named.facility_id,
        facilities.period_grain,
        facilities.period_start,
        {{ casemix.whole_sum('facilities.encounters') }} as encounters,
        {{ casemix.whole_sum('facilities.observed') }} as observed,
        sum(facilities.expected) as expected
    from facilities
    left join named on facilities.facility_id = named.facility_id
    group by facilities.model_name, named.facility_id, facilities.period_grain, facilities.period_start
),

{% set columns = 'model_name, facility_id, period_grain, period_start, encounters, observed, expected' %}
marked as (
    select {{ columns }}, {{ casemix.is_large() }} as is_shown from pooled
    union all
    select {{ columns }}, false as is_shown from facilities
    where facility_id is not null and facility_id not in (select named.facility_id from named)
    union all
    -- The periods of the pool (a null facility_id) protect the trend, so they stay hidden unless no facility is named.
    select {{ columns }}, is_shown from periods
    where period_grain <> 'all' and (facility_id is not null or (select count(*) from named) = 0)
),

suppressed as (
    select
        model_name,
        facility_id,
        period_grain,
        period_start,
        not is_shown as is_suppressed,
        case when is_shown then encounters end as encounters,
        case when is_shown then observed end as observed,
        case when is_shown then expected end as expected
    from marked
),

published as (
    select
        *,
        {{ casemix.ratio_columns() }}
    from suppressed
)

-- Limits and transfers are for all time only. By period, they would help to solve for the hidden counts.
{% set is_all_time = "compared.period_grain = 'all'" %}
{% set transfers = casemix.rounded_count('compared.transfers') %}
select
    published.model_name,
    totals.model_version,
    published.facility_id,
    published.period_grain,
    published.period_start,
    {{ casemix.is_complete('published.period_grain', 'published.period_start') }} as is_complete,
    published.is_suppressed,
    published.encounters,
    published.observed,
    published.expected,
    published.ratio,
    published.ratio_lower,
    published.ratio_upper,
    published.ratio * totals.published_rate as standardized_rate,
    {{ casemix.rate_columns('published') }},
    compared.outlier,
    {% for limit in ['limit_95_lower', 'limit_95_upper', 'limit_998_lower', 'limit_998_upper'] %}
        case when {{ is_all_time }} then compared.{{ limit }} end as {{ limit }},
    {% endfor %}
    case
        when {{ is_all_time }} then {{ casemix.cast_to('double', transfers) }} / published.encounters
    end as transfer_share,
    case
        when {{ is_all_time }} and {{ transfers }} is not null
            then floor(compared.ratio_without_transfers * 100 + 0.5) / 100
    end as ratio_without_transfers
from published
inner join {{ ref('int_casemix__model_totals') }} as totals on published.model_name = totals.model_name
left join {{ ref('casemix__facility_mortality') }} as compared
    on
        not published.is_suppressed
        and published.model_name = compared.model_name
        and published.facility_id = compared.facility_id
        and published.period_grain = compared.period_grain
        and coalesce(published.period_start, date '1900-01-01') = coalesce(compared.period_start, date '1900-01-01')
