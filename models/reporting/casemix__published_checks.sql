{{ config(enabled=casemix.is_enabled()) }}

-- A check leaves a few stays out, so its exact deaths, taken from the hospital's, would give theirs away.
-- Among few facilities so would its expected deaths, which sum to the exact ones.
with rounded as (
    select
        model_name,
        facility_id,
        check_name,
        {{ casemix.rounded_count('observed') }} as observed,
        expected,
        alert
    from ({{ casemix.of_lead_model('casemix__ratio_checks') }}) as checks
    where
        ratio is not null and facilities >= 5 and {{ casemix.is_large() }}
        and facility_id in (select named.facility_id from {{ ref('int_casemix__named_facilities') }} as named)
),

ratios as (
    select
        *,
        {{ casemix.ratio_columns() }}
    from rounded
)

select
    model_name,
    facility_id,
    check_name,
    {% for name in ['ratio', 'ratio_lower', 'ratio_upper'] %}
        {{ casemix.rounded_ratio(name) }} as {{ name }},
    {% endfor %}
    alert
from ratios
