{{ config(enabled=casemix.is_enabled()) }}

{% do casemix.depend_on_model_inputs() %}
{% set built_with = casemix.built_with() %}
{% set fitted_models = casemix.fitted_models() %}
{% set specs = casemix.model_specs() if built_with.input else {} %}
{% set rows = [] %}

{% for name in (specs | list + fitted_models | list) | unique %}
    {% set fitted = fitted_models.get(name) %}
    {% set is_disabled = name in specs and not specs[name].enabled %}
    {# All that is left of a retired model's spec may be `enabled: false`. #}
    {% set resolved = casemix.resolve_spec(name, specs[name], built_with) if name in specs and not is_disabled %}
    {% set spec = fitted.spec if fitted else resolved or specs[name] %}
    {% if is_disabled %}
        {% set status, reason = 'disabled', 'casemix_models switches it off.' %}
    {% elif fitted %}
        {% set reason = casemix.staleness(spec, built_with) %}
        {% set status = 'stale' if reason else 'active' %}
        {% if specs and name not in specs %}
            {% set advice = 'It is fitted, and is not in casemix_models. To retire it, put `'
                ~ name ~ ': {enabled: false}` there.' %}
            {% do log('casemix: ' ~ name ~ ' still scores. ' ~ advice, info=true) if not reason %}
            {% set reason = reason ~ ' ' ~ advice if reason else advice %}
        {% endif %}
    {% else %}
        {% set status = 'not_fitted' %}
        {% set reason = (resolved.obstacle or 'it has not been fitted: see `casemix fit`') ~ '.' %}
    {% endif %}
    {% do rows.append([
        name, fitted and fitted.model_version, status == 'active', status, reason, spec.description, spec.grain,
        casemix.describe_outcome(spec.outcome), spec.compare_hospitals, fitted and fitted.reference_rate,
    ]) %}
{% endfor %}

{{ casemix.constant_rows({
    'model_name': 'text', 'model_version': 'text', 'is_active': 'boolean', 'status': 'text', 'reason': 'text',
    'description': 'text', 'grain': 'text', 'outcome': 'text', 'compare_hospitals': 'boolean',
    'reference_rate': 'double',
}, rows) }}
