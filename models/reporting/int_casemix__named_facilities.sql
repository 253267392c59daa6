{{ config(enabled=casemix.is_enabled()) }}

with facilities as (
    select * from ({{ casemix.of_lead_model('casemix__facility_mortality') }}) as periods
    where period_grain = 'all'
),

judged as (
    select
        facility_id,
        {{ casemix.can_show('model_name', 'facility_id', 'case when outlier is null then 0 else 1 end, encounters') }}
            as is_shown
    from facilities
)

select facility_id from judged
where is_shown
