{{ config(enabled=casemix.is_enabled()) }}

-- What is each hospital's ratio over the last 12 complete months? Sum first, and divide after.
-- There is none if a broken feed has withheld most of the stays.
with numbered_months as (
    select
        model_name,
        month_start,
        12 * extract(year from month_start) + extract(month from month_start) as month_number
    from {{ ref('casemix__calibration_monthly') }}
    where is_complete
),

-- A month without stays has no row, and is one of the 12 all the same.
complete_months as (
    select
        model_name,
        month_start,
        max(month_number) over (partition by model_name) - month_number as months_back
    from numbered_months
)

select
    monthly.model_name,
    monthly.facility_id,
    sum(monthly.observed) as observed,
    sum(monthly.expected) as expected,
    sum(monthly.deaths_not_counted) as deaths_not_counted,
    case
        when sum(monthly.encounters_withheld) <= sum(monthly.encounters)
            then sum(monthly.observed) / nullif(sum(monthly.expected), 0)
    end as ratio
from {{ ref('casemix__mortality_monthly') }} as monthly
inner join complete_months
    on monthly.model_name = complete_months.model_name and monthly.month_start = complete_months.month_start
where complete_months.months_back < 12
group by monthly.model_name, monthly.facility_id
order by monthly.model_name asc, ratio desc
