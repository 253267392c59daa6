{{ config(enabled=casemix.is_enabled()) }}

with periods as (
    select * from {{ ref('int_casemix__period_cells') }}
),

named as (
    select * from {{ ref('int_casemix__named_facilities') }}
),

facilities as (
    select * from {{ ref('casemix__facility_mortality') }}
    where model_name in (select periods.model_name from periods)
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
    where facilities.period_grain = 'all'
    group by facilities.model_name, named.facility_id, facilities.period_grain, facilities.period_start
),

{% set columns = 'model_name, facility_id, period_grain, period_start, encounters, observed, expected' %}
judged as (
    select {{ columns }}, {{ casemix.is_large() }} as is_shown from pooled
    union all
    select {{ columns }}, false as is_shown from facilities
    where
        period_grain = 'all' and facility_id is not null
        and facility_id not in (select named.facility_id from named)
    union all
    -- The cover's own periods stay secret, unless it is all there is.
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
    from judged
),

published as (
    select
        *,
        {{ casemix.ratio_columns() }}
    from suppressed
),

-- Limits and transfers are for all time only: by period they would be more equations in the hidden counts.
all_time as (
    select
        *,
        {{ casemix.blurred('transfers') }} as rounded_transfers
    from facilities
    where period_grain = 'all'
)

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
    published.ratio * totals.overall_rate as standardized_rate,
    facilities.outlier,
    all_time.limit_95_lower,
    all_time.limit_95_upper,
    all_time.limit_998_lower,
    all_time.limit_998_upper,
    {{ casemix.cast_to('double', 'all_time.rounded_transfers') }} / published.encounters as transfer_share,
    case
        when all_time.rounded_transfers is not null then floor(all_time.ratio_without_transfers * 100 + 0.5) / 100
    end as ratio_without_transfers
from published
inner join {{ ref('int_casemix__model_totals') }} as totals on published.model_name = totals.model_name
left join facilities
    on
        not published.is_suppressed
        and published.model_name = facilities.model_name
        and published.facility_id = facilities.facility_id
        and published.period_grain = facilities.period_grain
        and coalesce(published.period_start, date '1900-01-01') = coalesce(facilities.period_start, date '1900-01-01')
left join all_time
    on
        facilities.model_name = all_time.model_name
        and facilities.facility_id = all_time.facility_id
        and facilities.period_grain = all_time.period_grain
