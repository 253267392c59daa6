{{ config(enabled=casemix.is_enabled()) }}

-- In which five diagnosis groups does each hospital have the most deaths above those expected?
with ranked as (
    select
        *,
        row_number() over (partition by model_name, facility_id order by expected - observed) as place
    from {{ ref('casemix__dimension_mortality') }}
    where dimension = 'diagnosis_group' and period_grain = 'all' and ratio > 1
)

select
    model_name,
    facility_id,
    value as diagnosis_group,
    observed - expected as excess,
    ratio,
    ratio_lower,
    ratio_upper
from ranked
where place <= 5
order by model_name, facility_id, place
