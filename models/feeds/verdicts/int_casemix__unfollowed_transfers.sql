{{ config(enabled=casemix.is_enabled()) }}

-- The first stays of the episodes whose outcome was lost in a transfer: the next stay is not here, or has no outcome,
-- or is at a hospital that had stopped recording deaths.
with models as (
    select model_name from {{ ref('casemix__models') }}
    where is_active and by_episode and outcome = 'died_in_hospital'
),

transfers as (
    select
        models.model_name,
        episodes.encounter_id,
        episodes.last_encounter_id,
        episodes.died_in_episode
    from {{ ref('casemix__episodes') }} as episodes
    cross join models
    where episodes.place_in_episode = 1 and (episodes.is_unfollowed or episodes.has_traced_transfer)
)

select
    transfers.model_name,
    transfers.encounter_id
from transfers
left join {{ ref('int_casemix__withheld_stays') }} as withheld
    on transfers.model_name = withheld.model_name and transfers.last_encounter_id = withheld.encounter_id
where
    transfers.died_in_episode is null
    or (withheld.deaths_stopped and transfers.encounter_id <> transfers.last_encounter_id)
