{{ config(enabled=casemix.is_enabled()) }}

{% do casemix.depend_on_model_inputs() %}
{% set built_with = casemix.built_with() %}
{% set fitted_models = casemix.fitted_models() %}
{% set specs = casemix.model_specs() if built_with.input else {} %}
{% set rows = [] %}

{% for name in (specs | list + fitted_models | list) | unique %}
    {% set fitted = fitted_models.get(name) %}
    {% set resolved = casemix.resolve_spec(name, specs[name], built_with) if name in specs else none %}
    {% set spec = fitted.spec if fitted else resolved %}
    {% if name in specs and not specs[name].enabled %}
        {% set status, reason = 'disabled', 'casemix_models switches it off.' %}
    {% elif fitted %}
        {% set reason = casemix.staleness(spec, built_with) %}
        {% set status = 'stale' if reason else 'active' %}
    {% else %}
        {% set status = 'not_fitted' %}
        {% set reason = (resolved.obstacle or 'it has not been fitted: see `casemix fit`') ~ '.' %}
    {% endif %}
    {% do rows.append([
        name, fitted and fitted.model_version, status == 'active', status, reason, spec.description, spec.grain,
        spec.outcome.column or 'death within ' ~ spec.outcome.death_within_days ~ ' days of ' ~ spec.outcome.of,
        spec.compare_hospitals,
    ]) %}
{% endfor %}

{{ casemix.constant_rows({
    'model_name': 'text', 'model_version': 'text', 'is_active': 'boolean', 'status': 'text', 'reason': 'text',
    'description': 'text', 'grain': 'text', 'outcome': 'text', 'compare_hospitals': 'boolean',
}, rows) }}
