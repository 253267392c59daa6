{{ config(enabled=casemix.is_enabled()) }}

with stays as (
    select
        model_name,
        model_version,
        facility_id,
        has_event,
        case
            when status <> 'scored' then status
            when observed is null then 'unknown_outcome'
            else coalesce(fault, 'counted')
        end as status
    from {{ ref('int_casemix__placed_stays') }}
)

select
    model_name,
    model_version,
    status,
    count(*) as encounters,
    facility_id,
    count(case when has_event then 1 end) as deaths
from stays
group by model_name, model_version, facility_id, status
