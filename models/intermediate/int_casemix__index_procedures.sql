{{ config(enabled=casemix.is_enabled()) }}

select
    encounter_id,
    clean_system,
    clean_code,
    is_readable,
    pimr_prefix,
    urgency,
    is_candidate,
    index_at
from {{ casemix.index_day_procedures(ref('stg_casemix__procedures'), ref('casemix__encounters')) }} as procedures
