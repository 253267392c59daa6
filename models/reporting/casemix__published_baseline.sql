{{ config(enabled=casemix.is_enabled()) }}

-- From rounded counts, since the exact ones, less the published periods, could give a hidden month away.
with rounded as (
    select
        model_name,
        facility_id,
        recent_from,
        baseline_expected,
        recent_expected,
        {{ casemix.rounded_count('baseline_observed') }} as baseline_observed,
        {{ casemix.rounded_count('recent_observed') }} as recent_observed
    from ({{ casemix.of_lead_model('casemix__baselines') }}) as baselines
    where
        {{ casemix.is_large('baseline_observed', 'baseline_encounters') }}
        and {{ casemix.is_large('recent_observed', 'recent_encounters') }}
        and (select count(*) from {{ ref('casemix__facilities') }}) < 2
)

select
    model_name,
    facility_id,
    recent_from,
    {{ casemix.change_columns('baseline_observed', 'recent_observed') }}
from rounded
