{{ config(enabled=casemix.is_enabled()) }}

-- Stays that name no facility are compared as one more hospital. If they are mostly deaths, or have none, they were
-- taken from another's ratio. The other stays of their patients tell whose. Failing that, it could be anyone's.
with stays as (
    select
        feed.*,
        encounters.patient_id
    from {{ ref('int_casemix__feed_stays') }} as feed
    inner join {{ ref('casemix__encounters') }} as encounters on feed.encounter_id = encounters.encounter_id
),

months as (
    select
        facility_id,
        month_start,
        among,
        count(*) as stays,
        sum(weight) as weight,
        sum(weight * weight) as squares,
        sum(crude_risk) as expected
    from {{ ref('int_casemix__feed_stays') }}
    group by facility_id, month_start, among
),

unnamed as (
    select
        sum(case when among = 'deaths' then stays else 0 end) as deaths,
        sum(expected) as expected
    from months
    where facility_id = ''
),

links as (
    select
        facility_id,
        count(*) as stays
    from stays
    where
        facility_id <> '' and patient_id in (
            select without_facility.patient_id from stays as without_facility
            where without_facility.facility_id = ''
        )
    group by facility_id
),

all_links as (
    select coalesce(sum(stays), 0) as stays from links
),

facilities as (
    select distinct facility_id from months
),

suspects as (
    select facilities.facility_id
    from facilities
    cross join unnamed
    cross join all_links
    left join links on facilities.facility_id = links.facility_id
    where
        facilities.facility_id <> ''
        and (unnamed.deaths > 4 * unnamed.expected + 4 or 8 * unnamed.deaths + 6 < unnamed.expected)
        and (all_links.stays < 3 or 5 * links.stays >= all_links.stays)
),

parts as (
    select
        months.*,
        months.weight as total
    from months
    inner join suspects on months.facility_id = suspects.facility_id

    union all

    select
        suspects.facility_id,
        months.month_start,
        months.among,
        months.stays,
        months.weight,
        months.squares,
        months.expected,
        0 as total
    from months
    cross join suspects
    where months.facility_id = ''
)

select
    facility_id,
    month_start,
    among,
    '' as case_mix,
    'facility_id' as measure,
    stays,
    weight,
    squares,
    total,
    weight as effect
from parts
