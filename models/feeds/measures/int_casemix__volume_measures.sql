{{ config(enabled=casemix.is_enabled()) }}

-- Survivors that are missing from the extract altogether. Late records and quiet months lack deaths and survivors
-- alike, and move no ratio. So a facility's short months have an effect only if their deaths have kept up.
with edges as (
    select
        {{ casemix.dialect_sql('period_start', 'month', 'min(discharged_at)') }} as first_month,
        {{ casemix.dialect_sql('period_start', 'month', 'coalesce(max(admitted_at), max(discharged_at))') }}
            as last_month
    from {{ ref('casemix__encounters') }}
),

-- The first and the last month may be cut short by the extract, and only long stays end after the last admission.
{% set of_facility = 'over (partition by months.facility_id)' %}
inner_months as (
    select
        months.*,
        months.stays - months.deaths as survivors,
        months.days * sum((months.stays - months.deaths) * months.stays / months.days) {{ of_facility }}
        / sum(months.stays) {{ of_facility }} as usual
    from {{ ref('int_casemix__facility_months') }} as months
    inner join edges on months.month_start > edges.first_month and months.month_start < edges.last_month
    where months.stays > 0
),

marked as (
    select
        *,
        survivors < 0.87 * usual and usual - survivors > 2 * sqrt(usual) as is_short
    from inner_months
    where usual > 0
),

short_months as (
    select
        facility_id,
        sum(case when is_short then deaths end) as deaths,
        sum(case when is_short then survivors end) / sum(case when is_short then usual end) as share_kept,
        sum(case when is_short then expected end) * sum(case when not is_short then deaths end)
        / sum(case when not is_short then expected end) as deaths_if_alike
    from marked
    group by facility_id
    having count(case when not is_short then 1 end) >= 3
),

-- The deaths are nearer to their usual number than to a fall like that of the survivors, and by more than chance.
lopsided as (
    select facility_id
    from short_months
    where
        deaths_if_alike > 0 and deaths * sqrt(share_kept) > deaths_if_alike
        and 2 * (sqrt(deaths) - sqrt(deaths_if_alike)) > 2.5
)

select
    marked.facility_id,
    marked.month_start,
    'survivors' as among,
    '' as case_mix,
    'volume' as measure,
    marked.survivors as stays,
    marked.usual as weight,
    marked.usual as squares,
    marked.survivors as total,
    case when marked.is_short and lopsided.facility_id is not null then marked.usual else 0 end as effect
from marked
left join lopsided on marked.facility_id = lopsided.facility_id
