{{ config(enabled=casemix.is_enabled()) }}

-- Stays with procedures, and their LAPS from the 24 hours before the index procedure, as PIMR takes it.
with index_days as (
    select
        encounter_id,
        min(index_at) as index_at
    from {{ ref('int_casemix__index_procedures') }}
    group by encounter_id
),

index_windows as (
    select
        index_days.encounter_id,
        encounters.patient_id,
        {{ casemix.dialect_sql('add_seconds', 'index_days.index_at', -86400) }} as opens_at,
        -- With no time of day, any result of that day may have followed the procedure.
        case
            when index_days.index_at = {{ casemix.cast_to('timestamp', 'cast(index_days.index_at as date)') }}
                then {{ casemix.dialect_sql('add_seconds', 'index_days.index_at', -1) }}
            else index_days.index_at
        end as closes_at
    from index_days
    inner join {{ ref('casemix__encounters') }} as encounters on index_days.encounter_id = encounters.encounter_id
    where index_days.index_at is not null
),

laps as (
    {{ casemix.laps_in_windows(ref('stg_casemix__labs'), 'index_windows') }}
)

select
    index_days.encounter_id,
    index_days.index_at,
    index_windows.patient_id,
    index_windows.opens_at,
    index_windows.closes_at,
    laps.laps
from index_days
left join index_windows on index_days.encounter_id = index_windows.encounter_id
left join laps on index_days.encounter_id = laps.encounter_id
