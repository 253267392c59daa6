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
        'facilities': none,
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
        'discharges_complete_through': none,
        'discharge_lag_days': 0,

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
        'unit_tests': false,
    }) }}
{% endmacro %}


{# The `override` that a public macro was given, or else the var, or the default. #}
{% macro setting(name, override=none) %}
    {% set default = casemix.defaults()[name] %}
    {% set value = override if override is not none else casemix.given(name) %}
    {% if value is none %}
        {{ return(default) }}
    {% endif %}

    {# A var set through env_var() arrives as text. #}
    {% if value is string and (default is number or name == 'count_principal') %}
        {% set value = fromyaml(value) %}
    {% endif %}
    {% do casemix.require_kind(value, false if name == 'count_principal' else default, 'casemix_' ~ name) %}
    {% if name.endswith('_complete_through') and value %}
        {% do casemix._require_date(value | string, 'casemix_' ~ name) %}
    {% elif value is string and name in ['encounters', 'diagnoses', 'procedures', 'labs', 'surgeries', 'vitals', 'facilities'] %}
        {% do casemix._require_ref(value | trim, 'casemix_' ~ name) %}
    {% elif value is string and name in ['code_sets', 'point_bands', 'imported_ccsr', 'fitted_models', 'validations'] %}
        {% do casemix._require_ref(value | trim, 'casemix_' ~ name) %}
        {{ return(casemix.with_all_rows(value)) }}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{# A var as the package's models see it, or none. To any other model, dbt shows the vars that are under `casemix:`
   only as one mapping. --vars comes before them. #}
{% macro given(name) %}
    {% set key = 'casemix_' ~ name %}
    {% set scoped = var('casemix', {}) %}
    {% if casemix.is_unit_test() and casemix.names_table_not_given(key) %}
        {{ return(none) }}
    {% elif key in scoped and key not in invocation_args_dict.get('vars', {}) %}
        {{ return(render(scoped[key]) if scoped[key] is string else scoped[key]) }}
    {% endif %}
    {{ return(var(key, none)) }}
{% endmacro %}


{# A project that wants only the public macros names no encounters, and builds no models.
   Every project that has the package gets here while dbt parses it, so this is where the vars' names are checked. #}
{% macro is_enabled() %}
    {% do casemix._check_var_names() if not execute %}
    {{ return(var.has_var('casemix_encounters') or var.has_var('casemix_preset')) }}
{% endmacro %}
