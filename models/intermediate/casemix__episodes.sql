{{ config(enabled=casemix.is_enabled()) }}

-- CIHI's rule: a stay continues its patient's episode if it begins under 7 hours after the last one ends, or within
-- 12 hours if either is marked as a transfer. With dates alone, that is the same day, or the next if marked.
{% set tie_break = casemix.dialect_sql('md5', 'encounter_id') %}
{% set in_order = 'partition by chain order by begins_at, transferred_in, died, discharged_at nulls last, not transferred_out, ' ~ tie_break %}
{% set earlier = 'over (' ~ in_order ~ ' rows between unbounded preceding and 1 preceding)' %}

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
        encounters.sex,
        {{ casemix.birth_year('encounters') }} as birth_year,
        encounters.admitted_at,
        encounters.discharged_at,
        encounters.died_in_hospital,
        coalesce('p' || encounters.patient_id, 'e' || encounters.encounter_id) as patient_key,
        coalesce(problems.only_died_twice, true) as is_possible,
        problems.encounter_id is not null as has_problem,
        case when encounters.died_in_hospital then 1 else 0 end as died,
        coalesce(encounters.transferred_in, false) as transferred_in,
        coalesce(encounters.transferred_out, false) as transferred_out,
        coalesce(encounters.admitted_at_is_date, false) as admitted_at_is_date,
        encounters.discharged_at = {{ casemix.cast_to('timestamp', 'cast(encounters.discharged_at as date)') }}
            as ends_at_midnight
    from {{ ref('casemix__encounters') }} as encounters
    left join problems on encounters.encounter_id = problems.encounter_id
),

facilities as (
    select
        coalesce(facility_id, '') as facility_key,
        2 * count(case when ends_at_midnight then 1 end) > count(discharged_at) as discharges_are_dates
    from dated
    group by coalesce(facility_id, '')
),

stays as (
    select
        dated.*,
        case
            when dated.is_possible and dated.admitted_at is not null then dated.patient_key
            else 'e' || dated.encounter_id
        end as chain,
        dated.ends_at_midnight and (dated.admitted_at_is_date or facilities.discharges_are_dates) as ends_on_date,
        -- An untimed stay that lasts overnight comes after any that ended on its first day.
        case
            when dated.admitted_at_is_date and coalesce(cast(dated.discharged_at as date) > cast(dated.admitted_at as date), true)
                then {{ casemix.dialect_sql('add_seconds', 'dated.admitted_at', 86399) }}
            else dated.admitted_at
        end as begins_at
    from dated
    inner join facilities on coalesce(dated.facility_id, '') = facilities.facility_key
),

after_earlier as (
    select
        *,
        row_number() over ({{ in_order }}) as place,
        lag(coalesce(facility_id, '')) over ({{ in_order }}) as last_facility,
        lag(sex) over ({{ in_order }}) as last_sex,
        lag(birth_year) over ({{ in_order }}) as last_birth_year,
        max(discharged_at) {{ earlier }} as last_end,
        max(case when ends_on_date then discharged_at end) {{ earlier }} as last_untimed_end,
        max(case when transferred_out then discharged_at end) {{ earlier }} as last_transfer
    from stays
),

{% set marked_end = 'case when transferred_in then last_end else last_transfer end' %}
linked as (
    select
        *,
        case
            -- Hospitals may each number their patients from 1, so between them the person must match too.
            when
                last_facility <> coalesce(facility_id, '')
                and (sex <> last_sex or abs(birth_year - last_birth_year) > 2)
                then false
            when admitted_at_is_date or last_end = last_untimed_end
                then
                    {{ casemix.dialect_sql('days_between', 'last_end', 'admitted_at') }} <= 0
                    or {{ casemix.dialect_sql('days_between', marked_end, 'admitted_at') }} <= 1
            else
                admitted_at < {{ casemix.dialect_sql('add_seconds', 'last_end', 7 * 3600) }}
                or admitted_at <= {{ casemix.dialect_sql('add_seconds', marked_end, 12 * 3600) }}
        end as continues
    from after_earlier
),

started as (
    select
        *,
        max(case when continues then 0 else place end) over (partition by chain order by place rows unbounded preceding)
            as first_place
    from linked
),

-- An episode ends with the stay that ends last, which need not be the one that began last.
{% set from_first = 'over (partition by chain, first_place order by place rows unbounded preceding)' %}
{% set from_last = 'over (partition by chain, first_place order by discharged_at desc nulls first, place desc rows unbounded preceding)' %}
episodes as (
    select
        *,
        first_value(encounter_id) {{ from_first }} as episode_id,
        first_value(facility_id) {{ from_first }} as first_facility_id,
        first_value(encounter_id) {{ from_last }} as last_encounter_id,
        first_value(discharged_at) {{ from_last }} as ended_at,
        first_value(transferred_out) {{ from_last }} as ends_in_transfer,
        first_value(died_in_hospital) {{ from_last }} as last_outcome,
        max(died) over (partition by chain, first_place) as deaths,
        count(*) over (partition by chain, first_place) as stays_in_episode,
        sum(case when continues and last_facility <> coalesce(facility_id, '') then 1 else 0 end)
            over (partition by chain, first_place) as moves
    from started
)

select
    encounter_id,
    episode_id,
    cast(place - first_place + 1 as integer) as place_in_episode,
    cast(stays_in_episode as integer) as stays_in_episode,
    facility_id,
    first_facility_id,
    last_encounter_id,
    ended_at as episode_ended_at,
    case when deaths = 1 then true when not ends_in_transfer then last_outcome end as died_in_episode,
    coalesce(continues and last_facility <> coalesce(facility_id, ''), false) as is_traced_transfer,
    transferred_in and place = first_place as is_untraced_transfer,
    ends_in_transfer and deaths = 0 as is_unfollowed,
    moves > 0 as has_traced_transfer,
    not is_possible or (has_problem and encounter_id = last_encounter_id) as is_impossible,
    episode_id = first_value(episode_id) over (
        partition by patient_key
        order by
            case when is_possible then 0 else 1 end, coalesce(ended_at, admitted_at) desc nulls last, deaths desc,
            place desc, {{ tie_break }}
        rows unbounded preceding
    ) as is_last_episode
from episodes
