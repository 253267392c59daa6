{# What casemix__models says of each model that is shipped or in the var casemix_models, by name.
   Scoring needs none of this, and the rest of checking a spec is left to the command line (python/casemix/specs). #}
{% macro declared_models() %}
    {% set seed = casemix.lookup_table('casemix_shipped_models') %}
    {% set models, shipped, own = {}, {}, casemix.setting('models') %}
    {% for row in casemix.query_rows_if_built(seed, 'select * from ' ~ seed) %}
        {% set outcome = {'death_within_days': row.death_within_days, 'of': row.outcome} if row.death_within_days else row.outcome %}
        {% do shipped.update({row.model_name: dict(
            row, outcome=outcome, needs=row.needs.split('; '), description=row.description | replace('’', "'")
        )}) %}
    {% endfor %}
    {# A misspelt `enabled` would leave a model scoring that was meant to be retired. #}
    {% set keys = casemix.lookup_table('casemix_spec_keys') %}
    {% set known = casemix.query_rows_if_built(keys, 'select spec_key from ' ~ keys) | map(attribute='spec_key') | sort %}
    {% for name, spec in own.items() if known %}
        {% do casemix.require_kind(spec, {}, 'casemix_models: ' ~ name) %}
        {% do casemix.require_known(spec or [], known, 'casemix_models: ' ~ name) %}
    {% endfor %}
    {% for name in shipped | list + own | list %}
        {% do models.update({name: casemix._with_inherited_keys(name, own, shipped)}) %}
        {% do casemix.require_kind(models[name].get('enabled'), true, 'casemix_models: ' ~ name ~ ': enabled') %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}


{# Each model is left out of `own` once it is read, so that a circle of `extends` ends. #}
{% macro _with_inherited_keys(name, own, shipped) %}
    {% set changes = own[name] if own[name] is mapping else {} %}
    {% set spec = dict(shipped.get(name, {})) %}
    {% if changes.extends is string %}
        {% set others = dict(own.items() | rejectattr('0', 'eq', name)) %}
        {% set spec = dict(casemix._with_inherited_keys(changes.extends, others, shipped), description=none, enabled=none) %}
    {% endif %}
    {% do spec.update(changes) %}
    {{ return(spec) }}
{% endmacro %}


{# In the words that `casemix fit` uses when it skips a model. #}
{% macro why_not_fitted(spec, built_with) %}
    {% set present = built_with.input.items() | selectattr('1', 'eq', 'present') | map('first') | list %}
    {% set lacking = (spec.needs if spec.needs is sequence else []) | reject('in', present) | list %}
    {% set columns = ['death_date', spec.outcome.of] if spec.outcome is mapping else [spec.outcome] %}
    {% set outcome_lacks = [] %}
    {% for name in built_with.input | sort if name not in present and name.split('.')[0] in ['encounters', 'surgeries'] %}
        {% do outcome_lacks.append(name) if name.split('.')[-1] in columns %}
    {% endfor %}
    {% if lacking %}
        {{ return('it needs ' ~ lacking | join(' and ') ~ ', which the inputs lack.') }}
    {% elif outcome_lacks %}
        {{ return('its outcome needs ' ~ outcome_lacks | join(' and ') ~ ', which the inputs lack.') }}
    {% elif spec.outcome is mapping and built_with.setting.deaths_complete_through == 'false' and 'encounters.followed_until' not in present %}
        {{ return('without follow-up only the dead would have an outcome: add followed_until, or set casemix_deaths_complete_through.') }}
    {% elif spec.outcome == 'died_in_hospital' and spec.min_events is number and casemix._deaths_in_hospital() < spec.min_events %}
        {{ return('it needs ' ~ spec.min_events ~ ' deaths, and the inputs have fewer. Add earlier years, or borrow the model of a network.') }}
    {% endif %}
    {{ return('it has not been fitted: see `casemix fit`.') }}
{% endmacro %}


{% macro _deaths_in_hospital() %}
    {% set encounters = ref('casemix', 'casemix__encounters') %}
    {% set query = 'select count(*) as deaths from ' ~ encounters ~ ' as stays where died_in_hospital' %}
    {{ return(casemix.query_rows_if_built(encounters, query) | sum(attribute='deaths')) }}
{% endmacro %}
