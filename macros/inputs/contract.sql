{# The input contract: each table's columns, and the kind of value in each (see values.sql).
   A column with `of` is not supplied but read from another. One of each `required` list must be there. #}
{% macro contract() %}
    {% set id = {'kind': 'id'} %}
    {% set text = {'kind': 'text'} %}
    {% set code = {'kind': 'code'} %}
    {% set verbatim = {'kind': 'verbatim'} %}
    {% set yes_no = {'kind': 'yes_no'} %}
    {% set date = {'kind': 'date'} %}
    {% set timestamp = {'kind': 'timestamp'} %}
    {% set number = {'kind': 'number'} %}
    {{ return({
        'encounters': {
            'required': [['encounter_id']],
            'columns': {
                'encounter_id': id,
                'patient_id': id,
                'facility_id': id,
                'arrived_at': timestamp,
                'admitted_at': timestamp,
                'admitted_at_is_date': {'kind': 'is_date', 'of': 'admitted_at'},
                'discharged_at': timestamp,
                'age_years': {'kind': 'age', 'range': [0, 125]},
                'birth_date': date,
                'sex': {'kind': 'choice', 'missing': ['u'], 'choices': {
                    'female': ['f', 'woman'], 'male': ['m', 'man'], 'other': ['o', 'x', 'intersex'],
                }},
                'race': text,
                'admission_type': {'kind': 'choice', 'choices': {
                    'elective': ['planned', 'scheduled'],
                    'emergent': ['emergency', 'urgent', 'non-elective', 'unplanned'],
                    'newborn': [],
                }},
                'service': {'kind': 'choice', 'choices': {'medical': ['medicine'], 'surgical': ['surgery']}},
                'died_in_hospital': yes_no,
                'death_date': date,
                'followed_until': date,
                'transferred_in': yes_no,
                'transferred_out': yes_no,
                'is_delivery': yes_no,
            },
        },
        'diagnoses': {
            'required': [['encounter_id'], ['code']],
            'code_system_var': 'diagnosis_code_system',
            'columns': {
                'encounter_id': id,
                'code': code,
                'code_system': verbatim,
                'is_principal': yes_no,
                'present_on_admission': {'kind': 'choice', 'choices': {
                    'Y': ['yes', 'true', 't'], 'N': ['no', 'false', 'f'], 'U': ['unknown', 'unk'],
                    'W': ['clinically undetermined', 'undetermined'], '1': ['1.0', '0', '0.0', 'e', 'exempt'],
                }},
            },
        },
        'procedures': {
            'required': [['encounter_id'], ['code']],
            'code_system_var': 'procedure_code_system',
            'columns': {
                'encounter_id': id,
                'code': code,
                'code_system': verbatim,
                'performed_at': timestamp,
                'is_principal': yes_no,
                'surgery_id': id,
            },
        },
        'labs': {
            'required': [['encounter_id', 'patient_id'], ['test'], ['value'], ['collected_at']],
            'columns': {
                'encounter_id': id,
                'patient_id': id,
                'test': verbatim,
                'value': {'kind': 'result'},
                'comparator': {'kind': 'comparator', 'of': 'value'},
                'unit': verbatim,
                'collected_at': timestamp,
            },
        },
        'surgeries': {
            'required': [['surgery_id'], ['encounter_id'], ['started_at']],
            'columns': {
                'surgery_id': id,
                'encounter_id': id,
                'started_at': timestamp,
                'ended_at': timestamp,
                'asa_class': {'kind': 'choice', 'choices': {
                    '1': ['1.0', '1e', 'i', 'ie'], '2': ['2.0', '2e', 'ii', 'iie'], '3': ['3.0', '3e', 'iii', 'iiie'],
                    '4': ['4.0', '4e', 'iv', 'ive'], '5': ['5.0', '5e', 'v', 've'], '6': ['6.0', '6e', 'vi', 'vie'],
                }},
                'is_emergency': yes_no,
                'bmi': {'kind': 'number', 'range': [5, 150]},
                'start_location': {'kind': 'choice', 'choices': {'home': [], 'ward': [], 'icu': [], 'emergency': []}},
                'blood_loss_ml': {'kind': 'number', 'range': [0, 100000]},
                'extended_pacu': yes_no,
                'destination': {'kind': 'choice', 'choices': {'discharge': [], 'ward': [], 'icu': [], 'surgery': []}},
                'day6_location': {'kind': 'choice', 'choices': {
                    'home': [], 'home_care': ['home care'], 'institution': [], 'pacu': [], 'ward': [], 'icu': [],
                }},
            },
        },
        'vitals': {
            'required': [['surgery_id'], ['measured_at']],
            'columns': {
                'surgery_id': id,
                'measured_at': timestamp,
                'heart_rate': number,
                'systolic': number,
                'diastolic': number,
            },
        },
        'facilities': {
            'required': [['facility_id']],
            'columns': {
                'facility_id': id,
                'facility_name': id,
                'peer_group': id,
            },
        },
        'code_sets': {
            'required': [['code_set'], ['code_system'], ['prefix']],
            'columns': {
                'code_set': text,
                'code_system': verbatim,
                'prefix': code,
                'category': id,
                'weight': number,
                'combine': {'kind': 'choice', 'choices': {'sum': [], 'max': []}},
                'applies_to': {'kind': 'choice', 'choices': {'diagnoses': [], 'procedures': []}},
                'replaced_by': id,
                'count_principal': yes_no,
                'count_complications': yes_no,
            },
        },
        'point_bands': {
            'required': [['measure'], ['unit'], ['lower_bound'], ['upper_bound'], ['points']],
            'columns': {
                'measure': text,
                'unit': verbatim,
                'lower_bound': number,
                'upper_bound': number,
                'points': number,
            },
        },
    }) }}
{% endmacro %}
