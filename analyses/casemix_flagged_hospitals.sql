{{ config(enabled=casemix.is_enabled()) }}

-- Which hospitals differ from expected by more than chance, and could transfers explain it?
select
    model_name,
    facility_id,
    outlier,
    observed,
    expected,
    ratio,
    transfer_share,
    ratio_without_transfers
from {{ ref('casemix__facility_mortality') }}
where period_grain = 'all' and outlier is not null
order by model_name asc, ratio desc
