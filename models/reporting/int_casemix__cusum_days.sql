{{ config(enabled=casemix.is_enabled()) }}

-- Steiner's weight for a doubling of the odds is y ln 2 - ln(1 + p).
with days as (
    select
        model_name,
        model_version,
        facility_id,
        discharge_date,
        model_name || ' ' || coalesce(facility_id, '') as series,
        count(*) as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(predicted_risk) as expected,
        sum(observed) * ln({{ casemix.cast_to('double', 2) }}) - sum(ln(1 + predicted_risk)) as weight
    from {{ ref('int_casemix__counted_stays') }}
    where compare_hospitals and discharge_date is not null
    group by model_name, model_version, facility_id, discharge_date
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
