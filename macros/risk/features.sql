{# The columns that a spec may name, and what each depends on:
     needs: inputs without which it is null, so that its terms are left out.
     uses: inputs that shape it, by being there or not.
     unseen: inputs that a model fitted without them cannot score.
     settings, maps: what a fitted model records, and must find unchanged.
     reads: columns of the input whose unreadable values leave a row unscored.
     is_text: a bare name in `terms` is a category. #}
{% macro features(grain='stay') %}
    {% set features = dict(casemix._stay_features(), **(casemix._surgery_features() if grain == 'surgery' else {})) %}
    {% for name in casemix.passthrough_columns() %}
        {% do features.update({name: {'needs': ['passthrough.' ~ name], 'is_supplied': true}}) %}
    {% endfor %}
    {% for name, code_set in casemix.own_code_sets().items() %}
        {% do features.update({name: casemix.coded_feature(name) if code_set.on_diagnoses else {'needs': ['procedures'], 'maps': [name]}}) %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}


{# A passed-through column or a code set under one of our names would be scored in its place. #}
{% macro require_free_names() %}
    {% set taken = casemix._stay_features() | list + casemix._surgery_features() | list + [
        'patient_key', 'died_on', 'known_until', 'follow_up_ends', 'has_readable_diagnoses', 'has_readable_procedures', 'surgery_date',
        'days_to_death', 'unreadable_columns', 'placeholder_columns', 'is_impossible', 'intercept', 'base_risk',
        'index_procedures', 'diagnoses', 'prior_diagnoses', 'first_labs',
    ] %}
    {% for name in casemix.passthrough_columns() + casemix.own_code_sets() | list %}
        {% if casemix.column_key(name) in taken %}
            {% do casemix.fail('the name "' ~ name ~ '" is taken. Give that passed-through column or code set another.') %}
        {% endif %}
        {% do taken.append(casemix.column_key(name)) %}
    {% endfor %}
{% endmacro %}


{% macro _stay_features() %}
    {% set features = casemix._supplied_features('encounters') %}
    {% set principal = {'needs': ['diagnoses.is_principal'], 'unseen': ['diagnoses in ICD-9', 'diagnoses in ICD-10'], 'is_text': true} %}
    {% set laps = {
        'needs': ['labs', 'encounters.admitted_at'], 'uses': ['encounters.arrived_at'], 'maps': ['laps'],
        'settings': ['lab_hours_before', 'lab_hours_after', 'lab_window_from_arrival'],
    } %}
    {% do features.update({
        'age_squared': features.age_years,
        'charlson_age_points': dict(features.age_years, maps=['charlson age points']),
        'is_emergent': dict(features.admission_type, is_text=false),
        'is_surgical': dict(features.service, is_text=false),
        'discharge_date': features.discharged_at,
        'diagnosis_group': dict(principal, maps=['diagnosis_group']),
        'body_system': dict(principal, maps=['diagnosis_group']),
        'principal_code': principal,
        'principal_category': principal,
        'infarct_site': dict(principal, maps=['infarction']),
        'laps': laps,
        'laps_index_day': dict(laps, uses=laps.uses + ['procedures.performed_at']),
        'pimr': {'needs': ['procedures in CCI', 'encounters.admission_type'], 'uses': ['procedures.performed_at'], 'maps': ['pimr']},
        'is_index_discharge': {'uses': ['encounters.patient_id']},
        'has_short_history': {},
    }) %}

    {% for code_set in ['charlson', 'charlson_deyo', 'elixhauser'] %}
        {% for score in casemix.conditions()[code_set].scores %}
            {% do features.update({score: casemix.coded_feature(code_set)}) %}
        {% endfor %}
    {% endfor %}
    {% for name in casemix.conditions().elixhauser.names %}
        {% do features.update({'elixhauser_' ~ name: features.elixhauser_count}) %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}


{% macro _surgery_features() %}
    {% set features = casemix._supplied_features('surgeries') %}
    {% set procedures = {'needs': ['procedures'], 'uses': ['procedures.performed_at'], 'maps': ['abdominal'], 'reads': ['procedures']} %}
    {% set apgar = {
        'needs': ['surgeries.blood_loss_ml', 'vitals.heart_rate', 'vitals.systolic', 'vitals.diastolic'],
        'maps': ['apgar points'], 'reads': ['blood_loss_ml'],
    } %}
    {% do features.update({
        'asa_class': dict(features.asa_class, is_text=false),
        'bmi_group': dict(features.bmi, is_text=true),
        'is_eligible': {'settings': ['all_surgery'], 'reads': ['eligibility']},
        'has_ended': {},
        'surgical_apgar': apgar,
        'apgar_group': dict(apgar, is_text=true),
        's_mpm': dict(procedures, needs=['procedures', 'surgeries.asa_class', 'surgeries.is_emergency'], maps=['abdominal', 's_mpm points']),
        'pospom': dict(
            casemix.coded_feature('pospom'), needs=['procedures', 'diagnoses', 'encounters.age_years'], maps=['pospom', 'abdominal', 'pospom points']
        ),
    }) %}
    {% for name in casemix.abdominal_procedures() %}
        {% do features.update({name: procedures}) %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}


{% macro _supplied_features(table) %}
    {% set features = {} %}
    {% for name, column in casemix.contract()[table].columns.items() %}
        {% do features.update({name: {
            'needs': [table ~ '.' ~ column.get('of', name)], 'reads': [name], 'is_text': column.kind in ['id', 'text', 'choice'],
        }}) %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}


{% macro coded_feature(code_set) %}
    {{ return({
        'needs': ['diagnoses'], 'uses': ['diagnoses.present_on_admission'], 'maps': [code_set],
        'settings': ['count_principal', 'count_complications', 'lookback_days'],
    }) }}
{% endmacro %}


{# What a model can be of: its table of features, that table's key, and the date that places a row in time. #}
{% macro grains() %}
    {{ return({
        'stay': {'features': ref('casemix', 'int_casemix__features'), 'key': 'encounter_id', 'date': 'discharge_date'},
        'surgery': {'features': ref('casemix', 'int_casemix__surgery_features'), 'key': 'surgery_id', 'date': 'surgery_date'},
    }) }}
{% endmacro %}


{% macro gathered(features, key) %}
    {{ return(features | selectattr(key, 'defined') | map(attribute=key) | sum(start=[]) | unique | sort) }}
{% endmacro %}
