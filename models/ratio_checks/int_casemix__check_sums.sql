{{ config(enabled=casemix.is_enabled()) }}

-- Each check's own stays and risks, summed by facility and month. A part is a kind of stay that is scaled apart.
with marks as (
    select * from {{ ref('int_casemix__check_episodes') }}
),

checks as (
    {{ casemix.constant_rows({'check_name': 'text'}, [['without_palliative'], ['without_transfers']]) }}
),

-- A check that the inputs cannot make is left out, so that no flag is said to survive it.
possible_checks as (
    select check_name from checks
    where
        check_name = 'without_palliative' and {{ casemix.is_present('diagnoses') }}
        or check_name = 'without_transfers' and {{ casemix.is_present('encounters.transferred_out') }}
        or check_name = 'without_transfers' and (select count(case when marks.is_transfer then 1 end) from marks) > 0
),

marked_sums as (
    select
        stays.model_name,
        stays.facility_id,
        stays.month_start,
        coalesce(marks.is_palliative, false) as is_palliative,
        coalesce(marks.is_transfer, false) and not stays.is_unfollowed as is_transfer,
        {{ casemix.check_columns() }}
    from {{ ref('int_casemix__placed_stays') }} as stays
    left join marks on stays.encounter_id = marks.encounter_id
    where stays.compare_hospitals
    group by
        stays.model_name, stays.facility_id, stays.month_start, coalesce(marks.is_palliative, false),
        coalesce(marks.is_transfer, false) and not stays.is_unfollowed
),

-- Under a model of death in hospital, the same stays as pooled_30d counts them.
later_deaths as (
    select
        risks.model_name,
        later.facility_id,
        later.month_start,
        later.observed,
        later.predicted_risk,
        later.is_counted,
        later.is_withheld,
        later.is_unfollowed
    from {{ ref('casemix__mortality_risk') }} as risks
    inner join {{ ref('casemix__models') }} as models on risks.model_name = models.model_name
    inner join {{ ref('int_casemix__placed_stays') }} as later on risks.encounter_id = later.encounter_id
    where
        later.model_name = 'pooled_30d' and models.compare_hospitals and models.outcome = 'died_in_hospital'
        and {{ casemix.is_in_population('risks.status') }}
),

received as (
    select
        risks.model_name,
        encounters.facility_id,
        {{ casemix.dialect_sql('period_start', 'month', 'encounters.discharged_at') }} as month_start,
        marks.is_traced_transfer,
        risks.observed,
        risks.predicted_risk,
        risks.observed is not null and withheld.cause is null as is_counted,
        withheld.cause is not null as is_withheld,
        false as is_unfollowed
    from {{ ref('int_casemix__check_risks') }} as risks
    inner join marks on risks.encounter_id = marks.encounter_id
    inner join {{ ref('casemix__encounters') }} as encounters on risks.encounter_id = encounters.encounter_id
    left join {{ ref('int_casemix__withheld_stays') }} as withheld
        on risks.model_name = withheld.model_name and risks.encounter_id = withheld.encounter_id
    where risks.check_name = 'transfers_received'
)

select
    possible_checks.check_name,
    1 as part,
    marked_sums.model_name,
    marked_sums.facility_id,
    marked_sums.month_start,
    {{ casemix.scaled_check_columns(1) }}
from marked_sums
cross join possible_checks
where
    (possible_checks.check_name = 'without_palliative' and not marked_sums.is_palliative)
    or (possible_checks.check_name = 'without_transfers' and not marked_sums.is_transfer)
group by possible_checks.check_name, marked_sums.model_name, marked_sums.facility_id, marked_sums.month_start

union all

select
    'principal_diagnosis_only' as check_name,
    1 as part,
    sums.*
from {{ ref('int_casemix__principal_sums') }} as sums

union all

select
    'within_30_days' as check_name,
    1 as part,
    stays.model_name,
    stays.facility_id,
    stays.month_start,
    {{ casemix.check_columns() }}
from later_deaths as stays
group by stays.model_name, stays.facility_id, stays.month_start

union all

select
    'transfers_received' as check_name,
    case when stays.is_traced_transfer then 1 else 2 end as part,
    stays.model_name,
    stays.facility_id,
    stays.month_start,
    {{ casemix.check_columns() }}
from received as stays
group by stays.model_name, stays.facility_id, stays.month_start, stays.is_traced_transfer
