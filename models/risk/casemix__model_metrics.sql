{{ config(enabled=casemix.is_enabled()) }}

select
    stored.model_name,
    stored.model_version,
    stored.method,
    cast({{ casemix.stored_number('stored.step') }} as integer) as step,
    {{ casemix.stored_text('stored.subgroup') }} as subgroup,
    stored.metric,
    {{ casemix.stored_number('stored.value') }} as value,
    {{ casemix.stored_number('stored.lower_bound') }} as lower_bound,
    {{ casemix.stored_number('stored.upper_bound') }} as upper_bound
from {{ casemix.stored_seed('validations') }} as stored
inner join {{ ref('casemix__models') }} as models
    on stored.model_name = models.model_name and stored.model_version = models.model_version
