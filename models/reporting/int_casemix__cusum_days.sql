{{ config(enabled=casemix.is_enabled()) }}

-- Steiner's weight for a doubling of the odds is y ln 2 - ln(1 + p), where p is the risk among the peers.
with days as (
    select
        stays.model_name,
        stays.model_version,
        stays.facility_id,
        stays.discharge_date,
        stays.model_name || ' ' || coalesce(stays.facility_id, '') as series,
        count(*) as encounters,
        {{ casemix.whole_sum('stays.observed') }} as observed,
        sum(stays.predicted_risk) as expected,
        max(peers.reference_ratio) as reference_ratio,
        max(peers.threshold) as threshold,
        sum(stays.observed) * ln({{ casemix.cast_to('double', 2) }})
        - sum(ln(1 + least(1, peers.reference_ratio * stays.predicted_risk))) as weight
    from {{ ref('int_casemix__counted_stays') }} as stays
    inner join {{ ref('int_casemix__cusum_references') }} as peers
        on
            stays.model_name = peers.model_name and coalesce(stays.facility_id, '') = peers.facility_key
            and {{ casemix.dialect_sql('period_start', 'quarter', 'stays.discharge_date') }} = peers.quarter_start
    group by stays.model_name, stays.model_version, stays.facility_id, stays.discharge_date
),

running_totals as (
    select
        *,
        {{ casemix.cast_to('bigint', 'row_number() over (partition by series order by discharge_date)') }}
            as day_number,
        sum(weight) over (partition by series order by discharge_date rows unbounded preceding) as level_after
    from days
)

select
    *,
    level_after - weight as level_before
from running_totals
