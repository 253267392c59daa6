{{ config(enabled=casemix.is_enabled()) }}

with totals as (
    select
        model_name,
        diagnosis_group,
        sum(encounters) as encounters,
        sum(observed) as observed,
        sum(expected) as expected
    from ({{ casemix.of_lead_model('casemix__mortality_monthly') }}) as months
    group by model_name, diagnosis_group
),

pooled as (
    select
        model_name,
        case when {{ casemix.can_show('model_name', 'diagnosis_group') }} then diagnosis_group end as diagnosis_group,
        encounters,
        observed,
        expected
    from totals
),

cells as (
    select
        model_name,
        diagnosis_group,
        {{ casemix.whole_sum('encounters') }} as encounters,
        {{ casemix.whole_sum('observed') }} as observed,
        sum(expected) as expected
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
    cells.*,
    names.diagnosis_group_name,
    {{ casemix.ratio_columns() }}
from cells
left join names on cells.diagnosis_group = names.diagnosis_group
where {{ casemix.is_large() }}
