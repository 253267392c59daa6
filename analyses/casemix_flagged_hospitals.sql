{{ config(enabled=casemix.is_enabled()) }}

-- Which hospitals differ from their peers, and does a check take the flag away?
-- One that has no ratio, for a broken feed, is listed if its sound stays alone are high.
select
    model_name,
    facility_id,
    facility_name,
    outlier,
    alert,
    flag_removed_by,
    ratio_status,
    observed,
    expected,
    ratio,
    peer_ratio,
    transfer_share,
    ratio_without_transfers
from {{ ref('casemix__facility_mortality') }}
where period_grain = 'all' and alert is not null
order by model_name asc, ratio desc
