{{ config(enabled=casemix.is_enabled()) }}

{% do casemix.depend_on_model_inputs() %}
{% set built_with = casemix.built_with() %}
{% set declared = casemix.declared_models() %}
{% set fitted = casemix.fitted_models() %}
{% set rows = [] %}

{% for name in (declared | list + fitted | list) | unique %}
    {% set spec = fitted[name].spec if name in fitted else declared[name] %}
    {% if name in declared and declared[name].enabled is false %}
        {% set status, reason = 'disabled', 'casemix_models switches it off.' %}
    {% elif name not in fitted %}
        {% set status, reason = 'not_fitted', casemix.why_not_fitted(spec, built_with) %}
    {% else %}
        {% set reason = casemix.staleness(spec, built_with) %}
        {% set status = 'stale' if reason else 'active' %}
        {% if declared and name not in declared %}
            {% set advice = 'It is fitted, and is not in casemix_models. To retire it, put `'
                ~ name ~ ': {enabled: false}` there.' %}
            {% do log('casemix: ' ~ name ~ ' still scores. ' ~ advice, info=true) if not reason %}
            {% set reason = reason ~ ' ' ~ advice if reason else advice %}
        {% endif %}
    {% endif %}
    {% set outcome = spec.get('outcome') %}
    {% if outcome is mapping %}
        {% set outcome = outcome.column or 'death within ' ~ outcome.death_within_days ~ ' days of ' ~ outcome.of %}
    {% endif %}
    {% set fitted_on = spec.get('fitted_on', {}) %}
    {% do rows.append([
        name, fitted[name].model_version if name in fitted else none, status, reason,
        spec.description or '', spec.grain or 'stay', outcome, spec.compare_hospitals is not false,
        spec.get('episodes', false) if name in fitted else none,
        fitted_on.get('facilities'), fitted_on.get('first_month'), fitted_on.get('last_month'),
    ]) %}
{% endfor %}

with models as (
    {{ casemix.constant_rows({
        'model_name': 'text', 'model_version': 'text', 'status': 'text', 'reason': 'text',
        'description': 'text', 'grain': 'text', 'outcome': 'text', 'compare_hospitals': 'boolean',
        'by_episode': 'boolean', 'fitted_facilities': 'integer', 'first_fitted_month': 'date', 'last_fitted_month': 'date',
    }, rows) }}
),

-- A count is text, such as "1,250" or "under 5".
{% set count = casemix.stored_number("replace(text_value, ',', '')") %}
rates as (
    select
        model_name,
        model_version,
        count(case when field = 'reference_rate' then 1 end) > 0 as has_stored_rate,
        max(case when field = 'reference_rate' then number_value end) as stored_rate,
        max(case when term like 'Fitted on%' then {{ count }} end) as stays,
        max(case when term = 'Events among them' then {{ count }} end) as events
    from {{ ref('stg_casemix__fitted_models') }}
    where field in ('reference_rate', 'cohort')
    group by model_name, model_version
)

select
    models.model_name,
    models.model_version,
    models.status = 'active' as is_active,
    models.status,
    models.reason,
    models.description,
    models.grain,
    models.outcome,
    models.compare_hospitals,
    models.by_episode,
    models.fitted_facilities,
    models.first_fitted_month,
    models.last_fitted_month,
    case
        when rates.has_stored_rate then rates.stored_rate
        when rates.events > 0 and rates.stays - rates.events >= 5 then rates.events / rates.stays
    end as reference_rate
from models
left join rates on models.model_name = rates.model_name and models.model_version = rates.model_version
