{# Each way to select terms, and the kind of each of its options. The defaults are the fitter's. #}
{% macro selection_methods() %}
    {% set number, yes_no, text = 0, false, '' %}
    {{ return({
        'stepwise': {
            'enter': number, 'stay': number, 'min_rows': number, 'min_rows_per_month': number, 'min_events': number,
            'screen': text, 'screen_p': number, 'events_per_candidate': number, 'drop_negative': yes_no, 'points': yes_no,
        },
        'information_gain': {'min_gain': number, 'bins': number},
        'forward_c': {'folds': number},
    }) }}
{% endmacro %}


{# One logistic model of a spec. The features that it uses, and the terms that it loses, are noted in `context`. #}
{% macro resolve_step(given, number, context) %}
    {% set where = context.where %}
    {% set defaults = casemix.spec_defaults().step %}
    {% do casemix.require_kind(given, {}, where) %}
    {% do casemix.require_known(given, defaults, where) %}
    {% set step = dict(defaults, **given) %}
    {% do casemix.require_known([step.imputation] | select, ['chained', 'mean'], where ~ ': imputation') %}

    {% set selection = {'method': step.selection} if step.selection is string else step.selection %}
    {% if selection %}
        {% do casemix.require_kind(selection, {}, where ~ ': selection') %}
        {% do casemix.require_known([selection.get('method')], casemix.selection_methods(), where ~ ': selection: method') %}
        {% set options = casemix.selection_methods()[selection.method] %}
        {% do casemix.require_known(selection, options | list + ['method'], where ~ ': selection') %}
        {% do casemix.require_known([selection.get('screen')] | select, ['adjusted', 'chi_squared'], where ~ ': selection: screen') %}
        {% for key, value in selection.items() %}
            {% do casemix.require_kind(value, options.get(key), where ~ ': selection: ' ~ key) %}
        {% endfor %}
    {% endif %}

    {% set strata = {'column': step.strata} if step.strata is string else step.strata %}
    {% if strata %}
        {% do casemix.require_kind(strata, {}, where ~ ': strata') %}
        {% do casemix.require_known(strata, ['column', 'min_events'], where ~ ': strata') %}
        {% do casemix.require_kind(strata.get('min_events'), 0, where ~ ': strata: min_events') %}
        {% set is_usable = casemix.use_features('strata', [strata.get('column')], context.features, dict(context, where=where ~ ': strata')) %}
        {% set strata = dict({'min_events': 150}, **strata) if is_usable else none %}
    {% endif %}

    {% set terms = [] %}
    {% for entry in step.terms %}
        {% for term in casemix._terms_of(entry, selection is not none, context) %}
            {% set registry = context.item_sets if term.kind in ['flags', 'values'] else context.features %}
            {% set named = term.columns + ([term.by] if term.by else []) %}
            {% if term.name in terms | map(attribute='name') %}
                {% do casemix.fail(where ~ ': terms: "' ~ term.name ~ '" is there twice. Drop one with drop_terms, or list the terms anew.') %}
            {% elif term.name in context.drop %}
                {% do context.dropped.append(term.name) %}
            {% elif casemix.use_features(term.name, named, registry, dict(context, where=where ~ ': terms')) %}
                {% do terms.append(dict(term, known_when=registry[term.columns[0]].get('known_when'))) %}
                {% do context.used.append({'maps': [term.without] | select | list}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if terms | selectattr('kind', 'eq', 'values') | list and not step.imputation %}
        {% do casemix.fail(where ~ ': a values term has missing values, so it needs imputation: chained or mean.') %}
    {% endif %}
    {% do casemix.use_conditions(step.exclude, context) %}
    {{ return(dict(
        step, number=number, cumulative=number > 1, terms=terms, strata=strata, selection=selection,
        reads=casemix.gathered(context.used, 'reads'),
    )) }}
{% endmacro %}


{# Notes the features that some SQL conditions name. Scoring does without outcomes, so they are none of them. #}
{% macro use_conditions(conditions, context) %}
    {% for word in modules.re.findall('\\w+', conditions.values() | join(' ')) if word in context.features and word != 'died_in_hospital' %}
        {% do context.used.append(context.features[word]) %}
    {% endfor %}
{% endmacro %}


{# The terms of one entry of `terms`: a name, or a mapping of one kind to its names, with options. #}
{% macro _terms_of(entry, has_selection, context) %}
    {% set where = context.where ~ ': terms' %}
    {% set options = {
        'number': ['by', 'shrink'], 'category': ['shrink'], 'spline': ['knots'], 'product': ['shrink'],
        'flags': ['exclude', 'without', 'shrink'], 'values': ['exclude'],
    } %}
    {% if entry is not mapping %}
        {% set entry = {'category' if context.features.get(entry | string, {}).get('is_text') else 'number': entry} %}
    {% endif %}
    {% set kinds = entry | select('in', options) | list %}
    {% if kinds | length != 1 %}
        {% do casemix.fail(where ~ ': ' ~ entry | join(', ') ~ ': a term has exactly one of ' ~ options | join(', ') ~ '.') %}
    {% endif %}
    {% set kind = kinds[0] %}
    {% do casemix.require_known(entry, [kind, 'keep'] + options[kind], where ~ ': ' ~ kind) %}
    {% set defaults = {'exclude': [], 'shrink': false, 'keep': false, 'knots': 5} %}
    {% set entry = dict(defaults, **entry) %}
    {% for key, default in defaults.items() %}
        {% do casemix.require_kind(entry[key], default, where ~ ': ' ~ key) %}
    {% endfor %}
    {% do casemix.require_known([entry.knots], [3, 4, 5, 6, 7], where ~ ': knots') %}

    {% set names = (entry[kind] if entry[kind] is sequence and entry[kind] is not string else [entry[kind]]) | map('string') | list %}
    {% if entry.without %}
        {% do casemix.require_known(names, ['diagnoses'], where ~ ': flags with `without`') %}
        {% do casemix.require_known([entry.without], casemix.published_code_sets() | list + casemix.own_code_sets() | list, where ~ ': without') %}
    {% endif %}
    {% set terms = [] %}
    {% for columns in ([names] if kind == 'product' else names | batch(1)) %}
        {% if kind in ['number', 'spline', 'product'] %}
            {% for column in columns if context.features.get(column, {}).get('is_text') %}
                {% do casemix.fail(where ~ ': ' ~ kind ~ ': ' ~ column ~ ' is text. Use category: ' ~ column ~ '.') %}
            {% endfor %}
        {% endif %}
        {% do terms.append({
            'name': columns | join('_x_') ~ ('_by_' ~ entry.by if entry.by else ''),
            'kind': kind,
            'columns': columns,
            'by': entry.get('by'),
            'knots': entry.knots if kind == 'spline' else none,
            'exclude': entry.exclude | map('string') | list,
            'without': entry.get('without'),
            'shrink': entry.shrink,
            'candidate': has_selection and not entry.keep,
        }) %}
    {% endfor %}
    {{ return(terms) }}
{% endmacro %}


{# Whether the inputs hold what these names need. Notes the names as used, or else `label` and what it lacks. #}
{% macro use_features(label, names, registry, context) %}
    {% for name in names if name not in registry %}
        {% do casemix.fail(
            context.where ~ ': "' ~ name ~ '" is not known. Add a column of encounters to casemix_passthrough, or choose from: '
            ~ registry | join(', ') ~ '.'
        ) %}
    {% endfor %}
    {% for name in names if name in ['encounter_id', 'patient_id', 'surgery_id'] %}
        {% do casemix.fail(context.where ~ ': ' ~ name ~ ' would put identifiers into the stored model. Use a column that groups patients.') %}
    {% endfor %}
    {% set entries = registry.items() | selectattr('0', 'in', names) | map('last') | list %}
    {% set lacking = casemix.gathered(entries, 'needs') | reject('in', context.present) | list %}
    {% if lacking %}
        {% do context.lacking.extend(lacking) %}
        {% do context.dropped.append(label) %}
        {{ return(false) }}
    {% endif %}
    {% do context.used.extend(entries) %}
    {{ return(true) }}
{% endmacro %}
