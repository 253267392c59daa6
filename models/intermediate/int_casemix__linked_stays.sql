{{ config(enabled=casemix.is_enabled(), materialized='ephemeral') }}

-- CIHI's rule: a stay continues its patient's episode if it begins under 7 hours after the last one ends, or within
-- 12 hours if either is marked as a transfer. With dates alone, that is the same day, or the next if marked.
{% set in_order -%}
    partition by chain
    order by begins_at, transferred_in, died, ends_at nulls last, not transferred_out,
    {{ casemix.dialect_sql('md5', 'encounter_id') }}
{%- endset %}
{% set earlier = 'over (' ~ in_order ~ ' rows between unbounded preceding and 1 preceding)' %}
{% set marked_end = 'case when transferred_in then last_end else last_transfer end' %}

with problems as (
    select
        encounter_id,
        -- A death that both ends of a transfer record is one death, of one episode.
        count(case when problem <> 'died_twice' then 1 end) = 0 as only_died_twice
    from {{ ref('int_casemix__impossible_stays') }}
    group by encounter_id
),

dated as (
    select
        encounters.encounter_id,
        encounters.facility_id,
        coalesce(encounters.facility_id, '') as facility_key,
        encounters.sex,
        {{ casemix.birth_year('encounters') }} as birth_year,
        encounters.admitted_at,
        encounters.discharged_at,
        encounters.died_in_hospital,
        follow_up.patient_key,
        coalesce(follow_up.died_on < cast(encounters.admitted_at as date), false) as is_after_death,
        coalesce(problems.only_died_twice, true) as is_possible,
        problems.encounter_id is not null as has_problem,
        case when encounters.died_in_hospital then 1 else 0 end as died,
        coalesce(encounters.transferred_in, false) as transferred_in,
        coalesce(encounters.transferred_out, false) as transferred_out,
        coalesce(encounters.admitted_at_is_date, false) as admitted_at_is_date,
        encounters.discharged_at = {{ casemix.cast_to('timestamp', 'cast(encounters.discharged_at as date)') }}
            as ends_at_midnight
    from {{ ref('casemix__encounters') }} as encounters
    inner join {{ ref('int_casemix__follow_up') }} as follow_up on encounters.encounter_id = follow_up.encounter_id
    left join problems on encounters.encounter_id = problems.encounter_id
),

facilities as (
    select
        facility_key,
        2 * count(case when ends_at_midnight then 1 end) > count(discharged_at) as discharges_are_dates
    from dated
    group by facility_key
),

placed as (
    select
        dated.*,
        case
            when dated.is_possible and dated.admitted_at is not null then dated.patient_key
            else 'e' || dated.encounter_id
        end as chain,
        dated.ends_at_midnight and (dated.admitted_at_is_date or facilities.discharges_are_dates) as ends_on_date
    from dated
    inner join facilities on dated.facility_key = facilities.facility_key
),

-- Only for putting stays in order, a date is the end of its day, unless the patient was sent on during it.
stays as (
    select
        *,
        case
            when
                admitted_at_is_date
                and not coalesce(transferred_out and not transferred_in and discharged_at = admitted_at, false)
                then {{ casemix.dialect_sql('add_seconds', 'admitted_at', 86399) }}
            else admitted_at
        end as begins_at,
        case
            when ends_on_date and not transferred_out
                then {{ casemix.dialect_sql('add_seconds', 'discharged_at', 86399) }}
            else discharged_at
        end as ends_at
    from placed
),

after_earlier as (
    select
        *,
        row_number() over ({{ in_order }}) as place,
        lag(facility_key) over ({{ in_order }}) <> facility_key as has_moved,
        lag(sex) over ({{ in_order }}) as last_sex,
        lag(birth_year) over ({{ in_order }}) as last_birth_year,
        max(discharged_at) {{ earlier }} as last_end,
        max(case when ends_on_date then discharged_at end) {{ earlier }} as last_untimed_end,
        max(case when transferred_out then discharged_at end) {{ earlier }} as last_transfer
    from stays
)

select
    *,
    coalesce(
        case
            -- Hospitals may each number their patients from 1, so between them the person must match too.
            when has_moved and (sex <> last_sex or abs(birth_year - last_birth_year) > 2) then false
            when admitted_at_is_date or last_end = last_untimed_end
                then
                    {{ casemix.dialect_sql('days_between', 'last_end', 'admitted_at') }} <= 0
                    or {{ casemix.dialect_sql('days_between', marked_end, 'admitted_at') }} <= 1
            else
                admitted_at < {{ casemix.dialect_sql('add_seconds', 'last_end', 7 * 3600) }}
                or admitted_at <= {{ casemix.dialect_sql('add_seconds', marked_end, 12 * 3600) }}
        end,
        false
    ) as continues
from after_earlier
