{{ config(enabled=casemix.is_enabled()) }}

select
    stored.model_name,
    stored.model_version,
    stored.field as kind,
    stored.text_value as note
from {{ ref('stg_casemix__fitted_models') }} as stored
inner join {{ ref('casemix__models') }} as models
    on stored.model_name = models.model_name and stored.model_version = models.model_version
where stored.field in ('note', 'warning')
