{{ config(enabled=casemix.is_enabled()) }}

-- What is each hospital's ratio over the last 12 complete months? Sum first, and divide after.
with complete_months as (
    select
        model_name,
        month_start,
        row_number() over (partition by model_name order by month_start desc) as months_back
    from {{ ref('casemix__calibration_monthly') }}
    where is_complete
)

select
    monthly.model_name,
    monthly.facility_id,
    sum(monthly.observed) as observed,
    sum(monthly.expected) as expected,
    sum(monthly.observed) / sum(monthly.expected) as ratio
from {{ ref('casemix__mortality_monthly') }} as monthly
inner join complete_months
    on monthly.model_name = complete_months.model_name and monthly.month_start = complete_months.month_start
where complete_months.months_back <= 12
group by monthly.model_name, monthly.facility_id
order by monthly.model_name asc, ratio desc
