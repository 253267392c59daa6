{{ config(enabled=casemix.is_enabled()) }}

-- Which hospitals differ from expected by more than chance, and could transfers explain it?
-- One that has no ratio, for a broken feed, is listed if its sound stays alone are high.
select
    model_name,
    facility_id,
    outlier,
    ratio_status,
    observed,
    expected,
    ratio,
    transfer_share,
    ratio_without_transfers
from {{ ref('casemix__facility_mortality') }}
where period_grain = 'all' and (outlier is not null or (ratio is null and alert = 'high'))
order by model_name asc, ratio desc
