{{ config(enabled=casemix.is_enabled()) }}

{% set chosen = casemix.setting('report_model') %}
{% set models = ref('casemix__models') %}
{% set query = 'select model_name from ' ~ models ~ ' where compare_hospitals and is_active' %}
{% set usable = casemix.query_rows_if_built(models, query) %}
{% if chosen and usable %}
    {% do casemix.require_known([chosen], usable | map(attribute='model_name') | list, 'casemix_report_model') %}
{% endif %}

with totals as (
    select
        model_name,
        model_version,
        compare_hospitals,
        count(*) as encounters,
        avg({{ casemix.cast_to('double', 'observed') }}) as overall_rate,
        min(discharge_date) as first_date,
        max(discharge_date) as last_date,
        case model_name
            when {{ casemix.literal(chosen) }} then 1 when 'pooled_inpatient' then 2 when 'kp_inpatient' then 3 else 4
        end as preference
    from {{ ref('int_casemix__counted_stays') }}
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
    {{ casemix.cast_to('integer', casemix.setting('suppress_below')) }} as suppress_below,
    totals.compare_hospitals and row_number() over (
        partition by totals.compare_hospitals
        order by totals.preference asc, totals.encounters desc, totals.model_name asc
    ) = 1 as is_lead
from totals
inner join {{ models }} as models on totals.model_name = models.model_name
