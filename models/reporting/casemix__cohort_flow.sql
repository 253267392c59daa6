{{ config(enabled=casemix.is_enabled()) }}

with stays as (
    select
        model_name,
        model_version,
        case
            when status <> 'scored' then status when observed is null then 'unknown_outcome' else 'counted'
        end as status
    from {{ ref('casemix__mortality_risk') }}
)

select
    model_name,
    model_version,
    status,
    count(*) as encounters
from stays
group by model_name, model_version, status
