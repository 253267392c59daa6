{{ config(enabled=casemix.is_enabled()) }}

with stored_values as (
    select
        fitted.model_name,
        fitted.level as among,
        fitted.term as measure,
        fitted.number_value as value
    from {{ ref('stg_casemix__fitted_models') }} as fitted
    inner join {{ ref('casemix__models') }} as models
        on fitted.model_name = models.model_name and fitted.model_version = models.model_version
    where fitted.field = 'feed'
)

select * from ({{ casemix.feed_checks(ref('int_casemix__model_measures'), 'stored_values') }}) as checks
