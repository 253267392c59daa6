{{ config(enabled=casemix.is_enabled()) }}

{% set chosen = casemix.setting('report_model') %}
{% set models = ref('casemix__models') %}
{% set query = 'select model_name from ' ~ models ~ ' where compare_hospitals and is_active' %}
{% set usable = casemix.query_rows_if_built(models, query) %}
{% if chosen and usable %}
    {% do casemix.require_known([chosen], usable | map(attribute='model_name') | list, 'casemix_report_model') %}
{% endif %}
{% set lag = casemix.setting('discharge_lag_days') %}
{% if lag < 0 or lag != lag | int %}
    {% do casemix.fail('casemix_discharge_lag_days must be a whole number of days, not ' ~ lag ~ '.') %}
{% endif %}
{% set after_lag = casemix.dialect_sql('add_days', 'totals.last_date', -lag | int) %}
{% set through = casemix.cast_to('date', casemix.literal(casemix.setting('discharges_complete_through') or none)) %}

with totals as (
    select
        model_name,
        model_version,
        count(case when is_counted then 1 end) as encounters,
        compare_hospitals and count(case when is_counted or is_withheld then 1 end) > 0 as can_lead,
        avg(case when is_counted then {{ casemix.cast_to('double', 'observed') }} end) as overall_rate,
        min(case when is_counted or is_withheld then discharge_date end) as first_date,
        max(case when is_counted or is_withheld then discharge_date end) as last_date,
        case model_name
            when {{ casemix.literal(chosen) }} then 1 when 'pooled_inpatient' then 2 when 'kp_inpatient' then 3 else 4
        end as preference
    from {{ ref('int_casemix__placed_stays') }}
    group by model_name, model_version, compare_hospitals
)

select
    totals.model_name,
    totals.model_version,
    totals.encounters,
    models.reference_rate,
    -- Three significant digits, if the model was fitted on other stays than these. Their exact rate would give
    -- their number of deaths, which could be subtracted from the published total.
    {% set unit = 'power(10, floor(ln(models.reference_rate) / ln(10)) - 2)' %}
    case
        when abs(models.reference_rate - totals.overall_rate) < 1e-11 then models.reference_rate
        else floor(models.reference_rate / {{ unit }} + 0.5) * {{ unit }}
    end as published_rate,
    totals.first_date,
    totals.last_date,
    case when {{ through }} < {{ after_lag }} then {{ through }} else {{ after_lag }} end as complete_through,
    {{ casemix.cast_to('integer', casemix.setting('suppress_below')) }} as suppress_below,
    totals.can_lead and row_number() over (
        partition by totals.can_lead
        order by totals.preference asc, totals.encounters desc, totals.model_name asc
    ) = 1 as is_lead
from totals
inner join {{ models }} as models on totals.model_name = models.model_name
