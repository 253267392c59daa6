{{ config(enabled=casemix.is_enabled()) }}

with totals as (
    select
        model_name,
        diagnosis_group,
        sum(encounters) as encounters,
        sum(observed) as observed,
        sum(expected) as expected,
        sum(deaths_not_counted) as deaths_not_counted,
        sum(encounters_withheld) as encounters_withheld,
        max(main_fault) as main_fault
    from ({{ casemix.of_lead_model('int_casemix__monthly_sums') }}) as months
    group by model_name, diagnosis_group
),

pooled as (
    select
        model_name,
        case when {{ casemix.can_show('model_name', 'diagnosis_group') }} then diagnosis_group end as diagnosis_group,
        encounters,
        observed,
        expected,
        deaths_not_counted,
        encounters_withheld,
        main_fault
    from totals
    where encounters > 0
),

cells as (
    select
        model_name,
        diagnosis_group,
        {{ casemix.whole_sum('encounters') }} as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(expected) as expected,
        sum(deaths_not_counted) as deaths_not_counted,
        sum(encounters_withheld) as encounters_withheld,
        max(main_fault) as main_fault
    from pooled
    group by model_name, diagnosis_group
),

names as (
    select
        diagnosis_group,
        max(diagnosis_group_name) as diagnosis_group_name
    from {{ ref('casemix__diagnosis_groups') }}
    group by diagnosis_group
)

select
    cells.model_name,
    cells.diagnosis_group,
    cells.encounters,
    cells.observed,
    cells.expected,
    names.diagnosis_group_name,
    {{ casemix.ratio_columns(casemix.ratio_status() ~ " = 'ok'") }},
    {{ casemix.ratio_status() }} as ratio_status,
    {{ casemix.rounded_count('cells.deaths_not_counted') }} as deaths_not_counted
from cells
left join names on cells.diagnosis_group = names.diagnosis_group
where {{ casemix.is_large() }}
