{{ config(enabled=casemix.is_enabled()) }}

-- Each operation's lowest heart rate and mean pressure, without artefacts and only while it went on.
-- Where the input has ended_at at all, an operation without one is not over.
with surgeries as (
    select
        surgery_id,
        started_at,
        coalesce(ended_at, {{ casemix.dialect_sql('add_seconds', 'started_at', 86400) }}) as ended_at
    from {{ ref('stg_casemix__surgeries') }}
    where ended_at is not null or not {{ casemix.is_present('surgeries.ended_at') }}
)

select
    vitals.surgery_id,
    min(case when vitals.heart_rate >= 40 then vitals.heart_rate end) as lowest_heart_rate,
    min(
        case
            when vitals.systolic >= 40 and vitals.diastolic >= 28 and vitals.systolic - vitals.diastolic >= 12
                then (vitals.systolic + 2 * vitals.diastolic) / 3
        end
    ) as lowest_mean_pressure
from {{ ref('stg_casemix__vitals') }} as vitals
inner join surgeries on vitals.surgery_id = surgeries.surgery_id
where coalesce(vitals.measured_at between surgeries.started_at and surgeries.ended_at, true)
group by vitals.surgery_id
having count(case when vitals.unreadable_columns is not null or vitals.measured_at is null then 1 end) = 0
