{{ config(enabled=casemix.is_enabled()) }}

with statuses as (
    select
        model_name,
        status,
        {{ casemix.whole_sum('encounters') }} as encounters
    from ({{ casemix.of_lead_model('casemix__cohort_flow') }}) as flow
    group by model_name, status
),

suppressed as (
    select
        model_name,
        status,
        case when encounters >= {{ casemix.setting('suppress_below') }} then encounters end as encounters
    from statuses
),

-- The true total would give a hidden count away, so this one leaves them out.
totalled as (
    select
        *,
        {{ casemix.cast_to('bigint', 'coalesce(sum(encounters) over (), 1)') }} as supplied
    from suppressed
)

select
    *,
    {{ casemix.cast_to('double', 'encounters') }} / supplied as share
from totalled
