{{ config(enabled=casemix.is_enabled()) }}

{% set keys = 'model_name, check_name, period_grain, period_start' %}

with periods as (
    {{ casemix.period_totals(
        ref('int_casemix__check_sums'), 'model_name, check_name, part, facility_id',
        counts=['encounters', 'observed', 'encounters_withheld', 'unfollowed_transfers'],
        amounts=['expected', 'variance', 'expected_unfollowed'],
    ) }}
),

parts as (
    select
        *,
        sum(observed) over (partition by {{ keys }}, part)
        / nullif(sum(expected) over (partition by {{ keys }}, part), 0) as network_ratio
    from periods
    where encounters + encounters_withheld > 0 and (period_grain = 'all' or period_start is not null)
),

scaled as (
    select
        {{ keys }},
        facility_id,
        {{ casemix.scaled_check_columns('coalesce(network_ratio, 0)') }}
    from parts
    group by {{ keys }}, facility_id
),

cells as (
    select
        *,
        case when encounters >= encounters_withheld and expected > 0 then 'ok' else 'none' end as ratio_status,
        0 as observed_at_least,
        0e0 as expected_at_least
    from scaled
),

flagged as (
    {{ casemix.with_flags('cells', keys) }}
)

-- A lone hospital is 1 in every check, which says nothing. It may still want the deaths among its transfers.
select
    {{ keys }},
    facility_id,
    facilities,
    encounters,
    observed,
    expected,
    ratio,
    ratio_lower,
    ratio_upper,
    case when ratio is not null then alert end as alert
from flagged
where facilities > 1 or check_name = 'transfers_received'
