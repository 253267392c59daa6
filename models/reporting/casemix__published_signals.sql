{{ config(enabled=casemix.is_enabled()) }}

-- Signals say where to look, and carry no count.
with alarms as (
    select distinct
        model_name,
        facility_id,
        {{ casemix.dialect_sql('period_start', 'month', 'discharge_date') }} as month_start
    from ({{ casemix.of_lead_model('casemix__cusum') }}) as days
    where is_alarm
),

excesses as (
    select
        model_name,
        facility_id,
        value as diagnosis_group,
        row_number() over (partition by facility_id order by expected - observed, value) as place
    from ({{ casemix.of_lead_model('casemix__dimension_mortality') }}) as cells
    where
        dimension = 'diagnosis_group' and value is not null and period_grain = 'all'
        and ratio_lower > 1 and {{ casemix.is_large() }}
),

signals as (
    select
        model_name,
        facility_id,
        outlier as signal,
        {{ casemix.cast_to('date', 'null') }} as month_start,
        {{ casemix.cast_to('text', 'null') }} as diagnosis_group,
        flag_removed_by
    from {{ ref('casemix__facility_mortality') }}
    where period_grain = 'all' and outlier is not null and {{ casemix.is_large() }}
    union all
    select
        model_name,
        facility_id,
        'alarm' as signal,
        month_start,
        null as diagnosis_group,
        null as flag_removed_by
    from alarms
    union all
    select
        model_name,
        facility_id,
        'excess' as signal,
        null as month_start,
        diagnosis_group,
        null as flag_removed_by
    from excesses
    where place <= 3
)

select * from signals
where facility_id in (select named.facility_id from {{ ref('int_casemix__named_facilities') }} as named)
