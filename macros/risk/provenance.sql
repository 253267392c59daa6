{# The settings that change a feature, as text. Unset and false are one choice. #}
{% macro scoring_settings() %}
    {% set settings = {} %}
    {% for name in [
        'count_principal', 'count_complications', 'lookback_days',
        'lab_hours_before', 'lab_hours_after', 'lab_window_from_arrival', 'deaths_complete_through', 'all_surgery',
    ] %}
        {% set value = casemix.setting(name) %}
        {% if value is number and value is not boolean and value < 0 and name != 'lab_hours_after' %}
            {% do casemix.fail('casemix_' ~ name ~ ' cannot be negative.') %}
        {% endif %}
        {% do settings.update({name: '%g' | format(value) if value is number and value is not boolean else (value or false) | string | lower}) %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}


{# What the features were last built from: {'input': {name: value}, 'setting': {...}, 'map': {...}}. #}
{% macro built_with() %}
    {% set provenance = ref('casemix', 'int_casemix__provenance') %}
    {% set state = {'input': {}, 'setting': {}, 'map': {}} %}
    {% for row in casemix.fetch(provenance, 'select kind, name, value from ' ~ provenance) %}
        {% do state[row.kind].update({row.name: row.value}) %}
    {% endfor %}
    {{ return(state) }}
{% endmacro %}


{# A hash of what a map says, with the user's additions and imports. #}
{% macro map_version(name) %}
    {% set code = "code_system || ':' || prefix || ':' || " %}
    {% set relation, line = {
        'diagnosis_group': [casemix.diagnosis_group_map(), code ~ "seventh || ':' || category"],
        'pimr': [ref('casemix', 'casemix_pimr_points'), code ~ "urgency || ':' || " ~ casemix.cast_to('text', 'points')],
        'laps': [
            '(select * from ' ~ casemix.point_bands() ~ ' as bands where measure in ('
            ~ casemix.literals(casemix.laps_tests() + ['urea_creatinine_ratio']) ~ '))',
            "measure || ':' || unit || ':' || " ~ casemix._stable_text('lower_bound') ~ " || ':' || " ~ casemix._stable_text('points'),
        ],
    }.get(name) or (
        [casemix.code_set(name), code ~ 'category'] if name in casemix.published_code_sets()
        else [
            '(select * from ' ~ casemix.local_code_sets() ~ ' as local_codes where code_set = ' ~ casemix.literal(name) ~ ')',
            code ~ "category || ':' || coalesce(combine, 'sum') || ':' || " ~ casemix._stable_text('weight'),
        ]
    ) %}
    {% set query = 'select distinct ' ~ line ~ ' as line from ' ~ relation ~ ' as map_rows' %}
    {% set lines = run_query(query).columns[0].values() if casemix.is_built(ref('casemix', 'int_casemix__features')) else [] %}
    {{ return('m' ~ casemix.digest(lines)) }}
{% endmacro %}


{# Warehouses print a fraction differently, and a whole number alike. #}
{% macro _stable_text(number) %}
    {{ return(casemix.cast_to('text', casemix.cast_to('bigint', 'floor(' ~ number ~ ' * 100000 + 0.4321)'))) }}
{% endmacro %}


{# Whether the features were built with the settings and passed-through columns now in force. #}
{% macro features_are_current() %}
    {% set built_with = casemix.built_with() %}
    {% for name in casemix.passthrough_columns() if 'passthrough.' ~ name not in built_with.input %}
        {{ return(false) }}
    {% endfor %}
    {{ return(built_with.setting == casemix.scoring_settings()) }}
{% endmacro %}


{# What a model of these `features` must find unchanged. See features() for their keys. #}
{% macro dependencies(features, built_with) %}
    {% set uses = casemix.gathered(features, 'uses') %}
    {% set kept = {'present': uses + casemix.gathered(features, 'needs'), 'absent': uses + casemix.gathered(features, 'unseen')} %}
    {% set inputs = {} %}
    {% for name, value in built_with.input | dictsort if name in kept[value] %}
        {% do inputs.update({name: value}) %}
    {% endfor %}
    {{ return({
        'inputs': inputs,
        'settings': dict(built_with.setting | dictsort | selectattr('0', 'in', casemix.gathered(features, 'settings'))),
        'maps': dict(built_with.map | dictsort | selectattr('0', 'in', casemix.gathered(features, 'maps'))),
    }) }}
{% endmacro %}


{# Why a fitted model's variables no longer mean what they did, or none. #}
{% macro staleness(spec, built_with) %}
    {% set refit = ' Refit it with `casemix fit ' ~ spec.name ~ '`, or ' %}
    {% for name, value in spec.depends_on.inputs.items() if built_with.input.get(name, 'absent') != value %}
        {% set change = 'with ' ~ name ~ ', which these inputs lack.' if value == 'present' else 'without ' ~ name ~ ', which these inputs have.' %}
        {{ return('it was fitted ' ~ change ~ refit ~ 'give it inputs like those.') }}
    {% endfor %}
    {% for name, value in spec.depends_on.settings.items() if built_with.setting[name] != value %}
        {{ return('it was fitted with casemix_' ~ name ~ ': ' ~ value ~ ', which is now ' ~ built_with.setting[name] ~ '.' ~ refit ~ 'restore that setting.') }}
    {% endfor %}
    {% for name, version in spec.depends_on.maps.items() %}
        {% if name not in built_with.map %}
            {{ return('it was fitted with the code set ' ~ name ~ ', which is gone.' ~ refit ~ 'restore that code set.') }}
        {% elif built_with.map[name] not in [version] + casemix.setting('accept_maps') %}
            {{ return(
                'the map ' ~ name ~ ' has changed since it was fitted.' ~ refit
                ~ 'accept the new map with casemix_accept_maps: [' ~ built_with.map[name] ~ '].'
            ) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
