{{ config(enabled=casemix.is_enabled()) }}

-- The procedures of each operation. One that names no surgery_id goes by its time, or else by its day.
-- One with no date can be placed only in a stay with a single operation.
with surgeries as (
    select
        surgery_id,
        encounter_id,
        started_at,
        coalesce(ended_at, started_at) as ended_at,
        count(*) over (partition by encounter_id) as operations_in_stay
    from {{ ref('stg_casemix__surgeries') }}
),

candidates as (
    select
        surgeries.surgery_id,
        procedures.code_system,
        procedures.code,
        procedures.unreadable_columns,
        rank() over (
            partition by procedures.encounter_id, procedures.surgery_id, procedures.performed_at
            order by
                case when procedures.performed_at between surgeries.started_at and surgeries.ended_at then 1 else 2 end
        ) as closeness
    from surgeries
    inner join {{ ref('stg_casemix__procedures') }} as procedures on surgeries.encounter_id = procedures.encounter_id
    where
        coalesce(
            procedures.surgery_id = surgeries.surgery_id,
            cast(procedures.performed_at as date)
            between cast(surgeries.started_at as date) and cast(surgeries.ended_at as date),
            surgeries.operations_in_stay = 1
        )
),

codes as (
    {{ casemix.distinct_codes('candidates', 'procedures') }}
),

matches as (
    {{ casemix.match_codes('codes', casemix.code_lists(['abdominal']), ['category']) }}
)

select
    candidates.surgery_id,
    codes.clean_system,
    codes.clean_code,
    case
        when codes.is_readable and candidates.unreadable_columns is null then coalesce(matches.category, 'other')
    end as category
from candidates
inner join codes on {{ casemix.same_code('candidates', 'codes') }}
left join matches on {{ casemix.same_code('candidates', 'matches') }}
where candidates.closeness = 1
