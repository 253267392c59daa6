{# What the features were last built from: {'input': {name: value}, 'setting': {...}, 'map': {...}}. #}
{% macro built_with() %}
    {% set provenance = casemix.lookup_table('int_casemix__provenance') %}
    {% set state = {'input': {}, 'setting': {}, 'map': {}} %}
    {% for row in casemix.query_rows_if_built(provenance, 'select kind, name, value from ' ~ provenance) %}
        {% do state[row.kind].update({row.name: row.value}) %}
    {% endfor %}
    {{ return(state) }}
{% endmacro %}


{# The code systems that a model was fitted without, each with the status of its stays and the condition that finds them. #}
{% macro unseen_code_systems(spec) %}
    {% set unseen = {} %}
    {% for name, test in {'diagnoses in ICD-9': 'like', 'diagnoses in ICD-10': 'not like'}.items() if name in spec.depends_on.inputs %}
        {% do unseen.update({name: ['unseen_code_system', 'principal_code ' ~ test ~ " 'icd9cm:%'"]}) %}
    {% endfor %}
    {{ return(unseen) }}
{% endmacro %}


{# Why a fitted model's variables no longer mean what they did, or none. #}
{% macro staleness(spec, built_with) %}
    {% set refit = ' Refit it with `casemix fit ' ~ spec.name ~ '`, or ' %}
    {% set missed = casemix.missed_correction(spec, built_with) %}
    {% if missed %}
        {{ return('it was fitted before this correction to its variables: ' ~ missed ~ '. Refit it with `casemix fit ' ~ spec.name ~ '`.') }}
    {% endif %}
    {# Stays in an unseen code system only lose their own risk, unless nearly all are. #}
    {% set is_mixed = built_with.input.get('diagnoses in ICD-9') == built_with.input.get('diagnoses in ICD-10') %}
    {% set allowed = casemix.unseen_code_systems(spec) if is_mixed else [] %}
    {# An input with a space in its name, such as "procedures in CCI", is a fact about the rows. --empty has none. #}
    {% for name, value in spec.depends_on.inputs.items()
        if built_with.input.get(name, 'absent') != value and name not in allowed and not (casemix.is_empty_build() and ' ' in name) %}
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
