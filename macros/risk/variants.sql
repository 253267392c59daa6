{# Fitted models as the checks on a ratio score with them. Nothing is fitted again. #}

{# Each model that compares hospitals and has a term of secondary diagnoses or labs, without those terms. #}
{% macro principal_only_models() %}
    {% set secondary = ['laps', 'laps_index_day'] + casemix.chronic_columns() | list
        + casemix.index_catalog().values() | selectattr('on_diagnoses') | map(attribute='score') | list %}
    {% set models = [] %}
    {% for fitted in casemix.active_models() if fitted.spec.compare_hospitals %}
        {% set steps = [] %}
        {% for step in fitted.spec.steps %}
            {% set kept = [] %}
            {% for term in step.terms if not term.columns | select('in', secondary) | list %}
                {% do kept.append(term) if term.kind not in ['flags', 'values'] or term.columns == ['index_procedures'] %}
            {% endfor %}
            {% do steps.append(dict(step, terms=kept)) %}
        {% endfor %}
        {% do models.append(dict(fitted, spec=dict(fitted.spec, steps=steps, chronic_only=false))) if steps != fitted.spec.steps %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}


{# Each model that compares hospitals, for the transfers that they received. #}
{% macro received_transfer_models() %}
    {% set models = [] %}
    {% for fitted in casemix.active_models() if fitted.spec.compare_hospitals %}
        {% do models.append(dict(fitted, spec=dict(fitted.spec, only_received=true))) %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}
