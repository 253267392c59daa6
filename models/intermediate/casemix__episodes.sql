{{ config(enabled=casemix.is_enabled()) }}

-- The first stay of an episode names it, and the stay that ends last gives its outcome. That need not be the one that
-- began last. int_casemix__linked_stays has the rule by which a stay continues an episode.
{% set of_episode = 'partition by chain, first_place' %}
{% set from_first = 'over (' ~ of_episode ~ ' order by place rows unbounded preceding)' %}
{% set from_last = 'over (' ~ of_episode ~ ' order by ends_at desc nulls first, place desc rows unbounded preceding)' %}

with started as (
    select
        *,
        max(case when continues then 0 else place end) over (partition by chain order by place rows unbounded preceding)
            as first_place
    from {{ ref('int_casemix__linked_stays') }}
),

episodes as (
    select
        *,
        first_value(encounter_id) {{ from_first }} as episode_id,
        first_value(facility_id) {{ from_first }} as first_facility_id,
        first_value(encounter_id) {{ from_last }} as last_encounter_id,
        first_value(discharged_at) {{ from_last }} as ended_at,
        first_value(transferred_out) {{ from_last }} as ends_in_transfer,
        first_value(died_in_hospital) {{ from_last }} as last_outcome,
        max(died) over ({{ of_episode }}) as deaths,
        count(*) over ({{ of_episode }}) as stays_in_episode,
        count(case when continues and has_moved then 1 end) over ({{ of_episode }}) as moves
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
    continues and has_moved as is_traced_transfer,
    transferred_in and not continues as is_untraced_transfer,
    ends_in_transfer and deaths = 0 as is_unfollowed,
    moves > 0 as has_traced_transfer,
    not is_possible or (has_problem and encounter_id = last_encounter_id) as is_impossible,
    -- A stay after the death is another person's, under the same number.
    episode_id = first_value(episode_id) over (
        partition by patient_key
        order by
            case when is_possible and not is_after_death then 0 else 1 end asc,
            coalesce(ended_at, admitted_at) desc nulls last,
            deaths desc,
            place desc,
            {{ casemix.dialect_sql('md5', 'encounter_id') }} asc
        rows unbounded preceding
    ) as is_last_episode
from episodes
