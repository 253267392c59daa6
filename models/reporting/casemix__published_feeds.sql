{{ config(enabled=casemix.is_enabled()) }}

select
    faults.model_name,
    faults.facility_id,
    faults.cause,
    faults.first_month,
    faults.last_month,
    {{ casemix.rounded_count('faults.encounters') }} as encounters,
    {{ casemix.rounded_count('faults.deaths') }} as deaths,
    faults.main_measure,
    faults.description,
    faults.fix
from ({{ casemix.of_lead_model('casemix__feed_faults') }}) as faults
