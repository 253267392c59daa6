{{ config(enabled=casemix.is_enabled()) }}

select
    model_name,
    model_version,
    facility_id,
    diagnosis_group,
    month_start,
    encounters,
    observed,
    expected,
    variance,
    transfers,
    observed_without_transfers,
    expected_without_transfers,
    {{ casemix.cast_to('text', "coalesce(" ~ casemix.main_cause() ~ ", 'ok')") }} as ratio_status,
    deaths_not_counted,
    encounters_withheld,
    unfollowed_transfers
from {{ ref('int_casemix__monthly_sums') }}
