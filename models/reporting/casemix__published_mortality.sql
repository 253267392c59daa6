{{ config(enabled=casemix.is_enabled()) }}

with periods as (
    select * from {{ ref('int_casemix__period_cells') }}
),

named as (
    select * from {{ ref('int_casemix__named_facilities') }}
),

leads as (
    select * from {{ ref('int_casemix__model_totals') }}
    where is_lead
),

cells as (
    select * from {{ ref('casemix__facility_mortality') }}
    where
        model_name in (select periods.model_name from periods)
        or model_name in (select leads.model_name from leads)
),

facilities as (
    select * from cells
    where period_grain = 'all' and encounters > 0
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
    union all
    -- Where a fault has withheld every stay, there is no count to protect.
    select {{ columns }}, true as is_shown from cells
    where encounters = 0 and ratio_status <> 'no_stays_counted' and facility_id is not null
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

facility_ids as (
    select count(facility_id) as given from cells
),

-- A pool of facilities has only their sound stays, and no status of its own, unless no stay names a facility.
keyed as (
    select
        suppressed.*,
        coalesce(suppressed.facility_id, case when facility_ids.given = 0 then '' end) as facility_key
    from suppressed
    cross join facility_ids
),

with_status as (
    select
        keyed.*,
        case
            when cells.ratio_status <> 'ok' then cells.ratio_status when keyed.is_suppressed then 'suppressed' else 'ok'
        end as ratio_status,
        case
            when keyed.period_grain = 'all' and not keyed.is_suppressed
                then {{ casemix.rounded_count('cells.deaths_not_counted') }}
        end as deaths_not_counted,
        -- An alert on withheld stays alone must rest on enough deaths.
        case
            when keyed.encounters > 0 then cells.alert
            when
                keyed.period_grain = 'all' and not keyed.is_suppressed
                and cells.deaths_not_counted >= {{ casemix.setting('suppress_below') }}
                then cells.alert
        end as alert
    from keyed
    left join cells
        on
            keyed.model_name = cells.model_name
            and keyed.facility_key = coalesce(cells.facility_id, '')
            and {{ casemix.same_period('keyed', 'cells') }}
),

published as (
    select
        *,
        {{ casemix.ratio_columns("ratio_status = 'ok'") }}
    from with_status
)

-- Limits and transfers are for all time only. By period, they would help to solve for the hidden counts.
{% set is_all_time = "compared.period_grain = 'all'" %}
{% set unfollowed = casemix.rounded_count('compared.unfollowed_transfers') %}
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
        when {{ is_all_time }}
            then
                {{ casemix.cast_to('double', transfers) }}
                / nullif(published.encounters + coalesce({{ unfollowed }}, 0), 0)
    end as transfer_share,
    case
        -- In a model of episodes transfers can be deaths, so this must come from a rounded count.
        when {{ is_all_time }} and models.by_episode then checks.ratio
        when {{ is_all_time }} and {{ transfers }} is not null
            then {{ casemix.rounded_ratio('compared.ratio_without_transfers') }}
    end as ratio_without_transfers,
    published.ratio_status,
    published.deaths_not_counted,
    published.alert,
    facility_names.facility_name,
    compared.peer_group,
    {% for name in ['peer_ratio', 'peer_group_ratio', 'ratio_shrunk', 'ratio_shrunk_lower', 'ratio_shrunk_upper'] %}
        case when {{ is_all_time }} then {{ casemix.rounded_ratio('compared.' ~ name) }} end as {{ name }},
    {% endfor %}
    compared.has_few_peers,
    compared.low_flag_withheld,
    compared.flag_removed_by
from published
inner join {{ ref('int_casemix__model_totals') }} as totals on published.model_name = totals.model_name
{{ casemix.join_short_periods('published.period_grain', 'published.period_start', 'published.facility_id') }}
inner join {{ ref('casemix__models') }} as models on published.model_name = models.model_name
left join {{ ref('casemix__published_checks') }} as checks
    on
        published.model_name = checks.model_name and published.facility_id = checks.facility_id
        and checks.check_name = 'without_transfers'
left join {{ ref('casemix__facilities') }} as facility_names on published.facility_id = facility_names.facility_id
left join {{ ref('casemix__facility_mortality') }} as compared
    on
        not published.is_suppressed
        and published.model_name = compared.model_name
        and published.facility_id = compared.facility_id
        and {{ casemix.same_period('published', 'compared') }}
