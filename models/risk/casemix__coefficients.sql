{{ config(enabled=casemix.is_enabled()) }}

select
    model_name,
    model_version,
    step,
    stratum,
    term || coalesce('=' || level, '') as term,
    term as variable,
    level,
    estimate,
    std_error,
    lower_bound,
    upper_bound,
    degrees_of_freedom,
    cast(points as integer) as points,
    coalesce(center, 0) as center,
    coalesce(scale, 1) as scale,
    fill
from {{ ref('int_casemix__coefficients') }}
