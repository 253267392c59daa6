{{ config(enabled=casemix.is_enabled()) }}

with networks as (
    select
        model_name,
        model_version,
        sum(observed) / nullif(sum(expected), 0) as network_ratio
    from {{ ref('int_casemix__monthly_sums') }}
    group by model_name, model_version
),

-- Each check is first put on the scale of the ratio itself, and flagged there: with few peers, the ratio is compared
-- with 1, and so must its check be. Transfers received are compared only with each other.
{% set of_part = 'over (partition by sums.model_name, sums.check_name, sums.part)' %}
parts as (
    select
        sums.*,
        networks.model_version,
        case
            when sums.check_name <> 'transfers_received' and networks.network_ratio > 0 then networks.network_ratio else 1
        end as network_ratio,
        sum(sums.observed) {{ of_part }} / nullif(sum(sums.expected) {{ of_part }}, 0) as part_ratio
    from {{ ref('int_casemix__check_sums') }} as sums
    inner join networks on sums.model_name = networks.model_name
    where sums.encounters + sums.encounters_withheld > 0
),

summed as (
    select
        model_name,
        model_version,
        facility_id,
        check_name,
        max(network_ratio) as network_ratio,
        {{ casemix.scaled_check_columns('coalesce(part_ratio / network_ratio, 0)') }}
    from parts
    group by model_name, model_version, facility_id, check_name
),

cells as (
    select
        *,
        case when encounters >= encounters_withheld and expected > 0 then 'ok' else 'none' end as ratio_status,
        0 as observed_at_least,
        0e0 as expected_at_least
    from summed
),

flagged as (
    {{ casemix.with_flags('cells', 'model_name, check_name') }}
)

select
    model_name,
    model_version,
    facility_id,
    check_name,
    encounters,
    observed,
    expected * network_ratio as expected,
    {% for name in ['ratio', 'ratio_lower', 'ratio_upper'] %}
        {{ name }} / network_ratio as {{ name }},
    {% endfor %}
    case when ratio is not null then alert end as alert
from flagged
