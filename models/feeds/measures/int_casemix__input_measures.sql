{{ config(enabled=casemix.is_enabled()) }}

-- Every measure that needs no model, by facility and month, beside the peers.
with days as (
    select
        feed.facility_id,
        feed.feed_date,
        count(*) as stays,
        count(case when encounters.died_in_hospital then 1 end) as observed,
        sum(feed.crude_risk) as expected
    from {{ ref('int_casemix__feed_stays') }} as feed
    inner join {{ ref('casemix__encounters') }} as encounters on feed.encounter_id = encounters.encounter_id
    where encounters.died_in_hospital is not null
    group by feed.facility_id, feed.feed_date
),

all_measures as (
    -- Only a fit, which has no better risks, trusts the crude ones to say that a facility should have had deaths.
    select * from ({{ casemix.spells_without_deaths('days', 'deaths_before_fit', prior=10) }}) as spells
    union all
    select * from ({{ casemix.spells_without_deaths('days', 'deaths_in_hospital', prior=0) }}) as spells
    {% for subject in ['record', 'lab', 'volume', 'facility_id'] %}
        union all
        select * from {{ ref('int_casemix__' ~ subject ~ '_measures') }}
    {% endfor %}
)

select * from ({{ casemix.with_peers('all_measures') }}) as compared
