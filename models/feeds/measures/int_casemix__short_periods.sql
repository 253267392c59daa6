{{ config(enabled=casemix.is_enabled()) }}

-- The periods whose records may still be arriving. A facility's month is short if it has under 70% of its usual stays,
-- by more than chance. The network's is if such months lack a tenth of all the stays. It has an empty facility_id.
with months as (
    select
        *,
        stays < 0.7 * usual_stays and usual_stays - stays > 4 * sqrt(usual_stays) as is_short
    from {{ ref('int_casemix__facility_months') }}
),

short_months as (
    select
        facility_id,
        month_start
    from months
    where is_short and facility_id <> ''

    union all

    select
        '' as facility_id,
        month_start
    from months
    group by month_start
    having sum(case when is_short then usual_stays - stays end) > 0.1 * sum(usual_stays)
),

grains as (
    {{ casemix.constant_rows({'period_grain': 'text'}, [['year'], ['quarter'], ['month']]) }}
)

select distinct
    short_months.facility_id,
    grains.period_grain,
    {{ casemix.start_of_period('grains.period_grain', 'short_months.month_start') }} as period_start
from short_months
cross join grains
