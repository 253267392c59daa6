{{ config(enabled=casemix.is_enabled()) }}

select
    checks.model_name,
    models.model_version,
    checks.facility_id,
    checks.check_name,
    checks.encounters,
    checks.observed,
    checks.expected,
    checks.ratio,
    checks.ratio_lower,
    checks.ratio_upper,
    checks.alert,
    checks.facilities
from {{ ref('int_casemix__compared_checks') }} as checks
inner join {{ ref('casemix__models') }} as models on checks.model_name = models.model_name
where checks.period_grain = 'all'
