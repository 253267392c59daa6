{{ config(enabled=casemix.is_enabled()) }}

-- Since when? The run that set off an alarm began after the CUSUM was last at zero or last reset.
with days as (
    select
        *,
        max(case when cusum = 0 or is_alarm then discharge_date end) over (
            partition by model_name, facility_id order by discharge_date
            rows between unbounded preceding and 1 preceding
        ) as began_after
    from {{ ref('casemix__cusum') }}
)

select
    model_name,
    facility_id,
    began_after,
    discharge_date as alarm_date
from days
where is_alarm
order by model_name, facility_id, alarm_date
