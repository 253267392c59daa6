{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
with supplied as (
    {{ casemix.read_input('facilities') }}
),

-- Like a facility, a group is one however it is capitalised or spaced.
listed as (
    select
        {{ casemix.facility_key('facility_id') }} as facility_key,
        facility_name,
        first_value(peer_group) over (
            partition by {{ casemix.facility_key('peer_group') }}
            order by {{ casemix.dialect_sql('md5', 'peer_group') }} rows unbounded preceding
        ) as peer_group
    from supplied
),

facilities as (
    select
        facility_id,
        {{ casemix.facility_key('facility_id') }} as facility_key
    from {{ ref('casemix__encounters') }}
    where facility_id is not null
    group by facility_id
)

select
    facilities.facility_id,
    coalesce(min(listed.facility_name), facilities.facility_id) as facility_name,
    min(listed.peer_group) as peer_group
from facilities
left join listed on facilities.facility_key = listed.facility_key
group by facilities.facility_id
