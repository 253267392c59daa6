{{ config(enabled=casemix.is_enabled()) }}

select
    model_name,
    status,
    case when encounters >= {{ casemix.setting('suppress_below') }} then encounters end as encounters
from ({{ casemix.of_lead_model('casemix__cohort_flow') }}) as flow
