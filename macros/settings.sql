{# Every var, less its `casemix_` prefix, and its default. docs/settings.md says what each does.
   They live here because a package's own vars are missing when a consumer's model calls its macros. #}
{% macro defaults() %}
    {{ return({
        'encounters': none,
        'diagnoses': none,
        'procedures': none,
        'labs': none,
        'surgeries': none,
        'vitals': none,
        'preset': none,
        'preset_schema': none,
        'patient_schema': none,
        'aggregate_schema': none,

        'columns': {},
        'values': {},
        'passthrough': [],
        'diagnosis_code_system': none,
        'procedure_code_system': none,
        'unit_aliases': {},
        'date_order': none,
        'time_zone': none,
        'decimal_mark': none,
        'max_unreadable_share': 0.01,
        'fail_on': [],

        'count_principal': none,
        'count_complications': false,
        'lookback_days': 0,
        'lab_hours_before': 24,
        'lab_hours_after': 0,
        'lab_window_from_arrival': true,
        'deaths_complete_through': none,

        'code_sets': none,
        'point_bands': none,
        'imported_ccsr': none,
        'fitted_models': none,
        'validations': none,

        'models': {},
        'model_versions': {},
        'accept_maps': [],
        'all_surgery': false,

        'suppress_below': 5,
        'cusum_alarm': 9,
        'low_risk_below': 0.01,
        'dimensions': [],
        'report_model': none,
    }) }}
{% endmacro %}


{# The `override` that a public macro was given, or else the var, the preset's table, or the default. #}
{% macro setting(name, override=none) %}
    {% set default = casemix.defaults()[name] %}
    {% set value = override if override is not none else casemix.given(name) %}
    {% if value is none %}
        {% set query = casemix.preset().get('tables', {}).get(name) if default is none else none %}
        {{ return(casemix.preset_query(name, query) if query else default) }}
    {% endif %}

    {# A var set through env_var() arrives as text. #}
    {% if value is string and (default is number or name == 'count_principal') %}
        {% set value = fromyaml(value) %}
    {% endif %}
    {% do casemix.require_kind(value, false if name == 'count_principal' else default, 'casemix_' ~ name) %}
    {% if name == 'deaths_complete_through' and value %}
        {% do casemix._require_date(value | string, 'casemix_' ~ name) %}
    {% elif value is string and name in [
        'encounters', 'diagnoses', 'procedures', 'labs', 'surgeries', 'vitals',
        'code_sets', 'point_bands', 'imported_ccsr', 'fitted_models', 'validations',
    ] %}
        {% do casemix._require_ref(value | trim, 'casemix_' ~ name) %}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{# A var as the package's models see it, or none. To any other model, dbt shows the vars that are under `casemix:`
   only as one mapping. --vars comes before them. #}
{% macro given(name) %}
    {% set key = 'casemix_' ~ name %}
    {% set scoped = var('casemix', {}) %}
    {% if key in scoped and key not in invocation_args_dict.get('vars', {}) %}
        {{ return(render(scoped[key]) if scoped[key] is string else scoped[key]) }}
    {% endif %}
    {{ return(var(key, none)) }}
{% endmacro %}


{% macro _require_date(text, where) %}
    {% set parts = modules.re.fullmatch('([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])', text) %}
    {# A day past the end of its month runs on into the next. #}
    {% set first = parts and modules.datetime.date(parts[1] | int, parts[2] | int, 1) %}
    {% if not parts or (first + modules.datetime.timedelta(parts[3] | int - 1)).month != first.month %}
        {% do casemix.fail(where ~ ' must be a date that exists, written like 2024-12-31, not ' ~ text ~ '.') %}
    {% endif %}
{% endmacro %}


{# A table's name is pasted into SQL. If dbt builds that table, only ref() finds its schema and builds it first. #}
{% macro _require_ref(table, where) %}
    {% if modules.re.match('(ref|source) *[(]', table) %}
        {% do casemix.fail(where ~ ' needs braces and quotes: "{{ ' ~ table ~ ' }}".') %}
    {% endif %}
    {% set bare = modules.re.fullmatch('(?:[\\w/]+/)?(\\w+)(?:[.]csv)?', table) %}
    {% for node in (graph.get('nodes', {}).values() if bare else []) if node.name | lower == bare[1] | lower and node.relation_name %}
        {% do casemix.fail(
            where ~ ' names the ' ~ node.resource_type ~ ' ' ~ node.name ~ '. Use ref(): '
            ~ '"{{ ref(' ~ "'{}', '{}'".format(node.package_name, node.name) ~ ') }}".'
        ) %}
    {% endfor %}
{% endmacro %}


{# A project that wants only the public macros names no encounters, and builds no models.
   Every project that has the package gets here while dbt parses it, so this is where the vars' names are checked. #}
{% macro is_enabled() %}
    {% do casemix._check_var_names() if not execute %}
    {{ return(var.has_var('casemix_encounters') or var.has_var('casemix_preset')) }}
{% endmacro %}


{# dbt ignores a var that is misspelt, or is under another project's name, and the default would apply in silence.
   var() cannot list the vars, but the project's config can. #}
{% macro _check_var_names() %}
    {% set project = adapter.config %}
    {% set names = project.cli_vars | list %}
    {% for name, value in project.vars.to_dict().items() %}
        {% if name == 'casemix' %}
            {% do names.extend(value) %}
            {# Here a setting that lacks its prefix can only be meant for us. #}
            {% do casemix.require_settings(value | select('in', casemix.defaults())) %}
        {% elif name in project.dependencies and value is mapping %}
            {% for hidden in value if (hidden | lower).startswith('casemix_') %}
                {% do casemix.fail(
                    'the var ' ~ hidden ~ ' is under ' ~ name ~ ', where the package cannot see it. Move it directly under vars.'
                ) %}
            {% endfor %}
        {% else %}
            {% do names.append(name) %}
        {% endif %}
    {% endfor %}
    {% set ours = [] %}
    {% for name in names if (name | lower).startswith('casemix') %}
        {% do ours.append(name) %}
    {% endfor %}
    {% do casemix.require_settings(ours) %}
{% endmacro %}


{# Refuses any of `names` that is no var of ours, and offers the one that has the most pairs of letters in common. #}
{% macro require_settings(names) %}
    {% set settings = casemix.defaults() %}
    {% for name in names | map('string') if not (name.startswith('casemix_') and name[8:] in settings) %}
        {% set pairs = casemix._letter_pairs(name | lower | replace('casemix_', '')) %}
        {% set alike = [] %}
        {% for setting in settings %}
            {% set others = casemix._letter_pairs(setting) %}
            {% do alike.append([2 * (pairs | select('in', others) | list | length) / (pairs + others) | length, setting]) %}
        {% endfor %}
        {% set likeness, closest = alike | max %}
        {% do casemix.fail(
            'casemix has no var ' ~ name ~ '. ' ~ (
                'Give --vars its settings without that heading.' if name == 'casemix'
                else 'Did you mean casemix_' ~ closest ~ '?' if likeness > 0.5
                else 'docs/settings.md lists those that it has.'
            )
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _letter_pairs(word) %}
    {{ return(zip(' ' ~ word, word ~ ' ') | list) }}
{% endmacro %}
