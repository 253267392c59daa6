{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
select
    model_name,
    model_version,
    field,
    cast({{ casemix.stored_number('step') }} as integer) as step,
    {{ casemix.stored_text('stratum') }} as stratum,
    {{ casemix.stored_text('term') }} as term,
    {{ casemix.stored_text('level') }} as level,
    {{ casemix.stored_number('value') }} as number_value,
    {{ casemix.stored_text('value') }} as text_value
from {{ casemix.stored_seed('fitted_models') }} as seed
