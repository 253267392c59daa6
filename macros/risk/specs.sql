{# Every key of a spec, and its default. The first mapping's keys also make up a `base` or one of `steps`. #}
{% macro spec_defaults() %}
    {% set step = {
        'terms': [], 'strata': none, 'selection': none, 'imputation': none, 'scale': false,
        'bootstrap_intervals': 0, 'exclude': {},
    } %}
    {{ return({'step': step, 'model': dict(
        step,
        description='', enabled=true, grain='stay', needs=[], population=none, outcome=none,
        base=none, steps=[], min_events=30, holdout=0, validation='split', compare_hospitals=true,
        counts={}, warn_without={}, benchmarks={},
    )}) }}
{% endmacro %}


{# The var casemix_models merged over the shipped specs, by name, with `extends` followed. #}
{% macro model_specs() %}
    {% set shipped = casemix.shipped_models() %}
    {% set own = casemix.setting('models') %}
    {% set specs = {} %}
    {% for name in (shipped | list + own | list) | unique %}
        {% if not modules.re.fullmatch('[a-z][a-z0-9_]{0,49}', name | string) or name == 'null' %}
            {% do casemix.fail('casemix_models: "' ~ name ~ '" cannot name a model. Use lower-case letters, digits and underscores.') %}
        {% endif %}
        {% do specs.update({name: casemix._merged_spec(name, shipped, own, [])}) %}
    {% endfor %}
    {{ return(specs) }}
{% endmacro %}


{# A shipped model extends only shipped specs, so that changing one of them changes no other. #}
{% macro _merged_spec(name, shipped, own, children) %}
    {% set where = 'casemix_models: ' ~ name %}
    {% set changes = own.get(name, shipped.get(name)) %}
    {% if changes is not mapping %}
        {% do casemix.fail(where ~ ' must be a mapping, with at least an outcome and terms.') %}
    {% elif name in children %}
        {% do casemix.fail(where ~ ': extends leads back to the model itself.') %}
    {% endif %}
    {% set defaults = casemix.spec_defaults().model %}
    {% do casemix.require_known(changes, defaults | list + ['extends', 'add_terms', 'drop_terms'], where) %}

    {% if 'extends' in changes %}
        {% do casemix.require_known([changes.extends], (shipped | list + own | list) | unique | list, where ~ ': extends') %}
        {% set parent = casemix._merged_spec(changes.extends, shipped, own if name in own else {}, children + [name]) %}
        {% set spec = dict(parent, description='', enabled=true) %}
    {% elif name in own and name in shipped %}
        {% set spec = casemix._merged_spec(name, shipped, {}, []) %}
    {% else %}
        {% set spec = dict(defaults) %}
    {% endif %}

    {% for key, value in changes.items() if key != 'extends' %}
        {% do casemix.require_kind(value, defaults.get(key, []), where ~ ': ' ~ key) %}
        {% set is_patch = key in ['exclude', 'selection', 'counts', 'warn_without', 'benchmarks'] and value is mapping
            and spec[key] is mapping and value.get('method', spec[key].get('method')) == spec[key].get('method') %}
        {% if is_patch %}
            {% do spec.update({key: dict(dict(spec[key], **value).items() | rejectattr('1', 'none'))}) %}
        {% elif key in defaults %}
            {% do spec.update({key: defaults[key] if value is none else value}) %}
        {% endif %}
    {% endfor %}
    {% do spec.update(terms=spec.terms + (changes.add_terms or []), drop_terms=spec.get('drop_terms', []) + (changes.drop_terms or [])) %}
    {{ return(spec) }}
{% endmacro %}


{# A spec as it will be fitted on the inputs that are there: steps of checked terms, and what they depend on.
   `obstacle` says why it cannot be fitted, if so. #}
{% macro resolve_spec(name, spec, built_with) %}
    {% set where = 'casemix_models: ' ~ name %}
    {% do casemix.require_known([spec.grain], casemix.grains(), where ~ ': grain') %}
    {% do casemix.require_known([spec.validation], ['apparent', 'bootstrap', 'by_facility', 'k_fold', 'split', 'temporal'], where ~ ': validation') %}
    {% if spec.holdout < 0 or spec.holdout >= 1 %}
        {% do casemix.fail(where ~ ': holdout must be at least 0 and under 1.') %}
    {% elif spec.steps and spec.grain == 'stay' %}
        {% do casemix.fail(where ~ ': steps is for models of surgeries. A model of stays has terms, and may have a base.') %}
    {% elif not spec.steps and not spec.terms %}
        {% do casemix.fail(where ~ ': terms is missing. List at least one, such as [age_years].') %}
    {% endif %}
    {% set features = casemix.features(spec.grain) %}
    {# A model fitted on the demo depends on it, so it never scores real patients. #}
    {% set context = {
        'where': where, 'features': features, 'item_sets': casemix.item_sets(), 'drop': spec.drop_terms,
        'present': built_with.input.items() | selectattr('1', 'eq', 'present') | map('first') | list,
        'used': [{'needs': ['the simulated stays of the demo']}], 'lacking': [], 'dropped': [],
    } %}

    {% set exclude = dict({'outside_population': 'not coalesce(' ~ spec.population ~ ', false)'} if spec.population else {}, **spec.exclude) %}
    {% do casemix.use_conditions(exclude, context) %}
    {% set steps = [casemix.resolve_step(spec.base, 0, dict(context, where=where ~ ': base'))] if spec.base else [] %}
    {% set shared = dict(spec.items() | selectattr('0', 'in', casemix.spec_defaults().step), exclude={}) %}
    {% for step in spec.steps or [{}] %}
        {% do casemix.require_kind(step, {}, where ~ ': steps') %}
        {% set resolved = casemix.resolve_step(dict(shared, **step), loop.index, context) %}
        {# A later step with none of its inputs would only repeat the one before. #}
        {% do steps.extend([resolved] if resolved.terms or loop.first else []) %}
    {% endfor %}
    {% if spec.base %}
        {% do steps[1].terms.insert(0, {'name': 'base_risk', 'kind': 'risk', 'columns': []}) %}
    {% endif %}
    {% do casemix.require_known(spec.drop_terms, context.dropped + steps | map(attribute='terms') | sum(start=[]) | map(attribute='name') | list, where ~ ': drop_terms') %}

    {% set outcome = casemix.resolve_outcome(spec.outcome, context, built_with) %}
    {% set own_scores = casemix.own_code_sets() | list if spec.benchmarks else [] %}
    {% set absent = spec.needs | reject('in', context.present) | list %}
    {% set warnings = spec.warn_without.items() | rejectattr('0', 'in', context.present) | map('last') | list %}
    {% if context.lacking %}
        {% do warnings.append('The inputs lack ' ~ context.lacking | unique | join(', ') ~ ', so the terms that need them are left out.') %}
    {% endif %}

    {{ return(dict(
        spec.items() | selectattr('0', 'in', ['description', 'grain', 'min_events', 'holdout', 'validation', 'compare_hospitals', 'counts']),
        name=name,
        benchmarks=dict(dict(zip(own_scores, own_scores)), **spec.benchmarks),
        outcome=outcome.definition,
        exclude=exclude.items() | map('list') | list,
        steps=steps,
        warnings=warnings,
        depends_on=casemix.dependencies(context.used, built_with),
        obstacle='it needs ' ~ absent | join(' and ') ~ ', which the inputs lack' if absent else outcome.obstacle,
    )) }}
{% endmacro %}
