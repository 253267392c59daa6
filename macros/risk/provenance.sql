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


{# A hash of what each map says, with the user's additions and imports. A name with a space is no code set's. #}
{% macro map_versions() %}
    {% set code = "code_system || ':' || prefix || ':' || " %}
    {% set maps = {
        'diagnosis_group': [casemix._lines(casemix.diagnosis_group_map(), code ~ "seventh || ':' || category")],
        'pimr': [casemix._lines(ref('casemix', 'casemix_pimr_points'), code ~ "urgency || ':' || " ~ casemix.cast_to('text', 'points'))],
        'laps': [casemix._band_lines(casemix.laps_tests() + ['urea_creatinine_ratio'])],
        'charlson age points': [casemix._band_lines(['charlson_age'])],
        'apgar points': [casemix._band_lines(['apgar_blood_loss', 'apgar_mean_pressure', 'apgar_heart_rate'])],
        's_mpm points': [casemix._band_lines(['s_mpm_asa']), casemix._surgery_point_lines(['s_mpm_procedure'])],
        'pospom points': [casemix._band_lines(['pospom_age']), casemix._surgery_point_lines(['pospom_condition', 'pospom_procedure'])],
    } %}
    {% for name in casemix.published_code_sets() %}
        {% do maps.update({name: [casemix._lines(casemix.code_set(name), code ~ 'category')]}) %}
    {% endfor %}
    {% for name in casemix.own_code_sets() %}
        {% do maps.update({name: [casemix._lines(
            casemix.local_code_sets(),
            code ~ "category || ':' || coalesce(combine, 'sum') || ':' || " ~ casemix._stable_text('weight'),
            'code_set = ' ~ casemix.literal(name),
        )]}) %}
    {% endfor %}

    {% set versions = {} %}
    {% for name, queries in maps.items() %}
        {% set rows = casemix.fetch(ref('casemix', 'int_casemix__features'), queries | join(' union all ')) %}
        {% do versions.update({name: 'm' ~ casemix.digest(rows | map(attribute='line'))}) %}
    {% endfor %}
    {{ return(versions) }}
{% endmacro %}


{% macro _lines(relation, line, condition='true') %}
    {{ return('select distinct ' ~ line ~ ' as line from ' ~ relation ~ ' as map_rows where ' ~ condition) }}
{% endmacro %}


{% macro _band_lines(measures) %}
    {% set line = "measure || ':' || unit || ':' || " ~ casemix._stable_text('lower_bound') ~ " || ':' || " ~ casemix._stable_text('points') %}
    {{ return(casemix._lines(casemix.point_bands(), line, 'measure in (' ~ casemix.literals(measures) ~ ')')) }}
{% endmacro %}


{% macro _surgery_point_lines(scores) %}
    {% set line = "score || ':' || category || ':' || " ~ casemix.cast_to('text', 'points') %}
    {{ return(casemix._lines(ref('casemix', 'casemix_surgery_points'), line, 'score in (' ~ casemix.literals(scores) ~ ')')) }}
{% endmacro %}


{# Warehouses print a fraction differently, and a whole number alike. #}
{% macro _stable_text(number) %}
    {{ return(casemix.cast_to('text', casemix.cast_to('bigint', 'floor(' ~ number ~ ' * 100000 + 0.4321)'))) }}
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
        'corrections': casemix.corrections(built_with) | list,
    }) }}
{% endmacro %}


{# Why a fitted model's variables no longer mean what they did, or none. #}
{% macro staleness(spec, built_with) %}
    {% set refit = ' Refit it with `casemix fit ' ~ spec.name ~ '`, or ' %}
    {% set missed = casemix.missed_correction(spec, built_with) %}
    {% if missed %}
        {{ return('it was fitted before this correction to its variables: ' ~ missed ~ '. Refit it with `casemix fit ' ~ spec.name ~ '`.') }}
    {% endif %}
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
