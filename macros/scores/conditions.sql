{# The conditions of each code set. `scores` gives their weights, in the order of `names`, and
   `replaced_by` the severe form that replaces a mild one. The codes are in seeds. #}
{% macro conditions() %}
    {# Charlson 1987, Quan 2011. #}
    {% set charlson = {
        'myocardial_infarction': [1, 0],
        'heart_failure': [1, 2],
        'peripheral_vascular_disease': [1, 0],
        'cerebrovascular_disease': [1, 0],
        'dementia': [1, 2],
        'chronic_pulmonary_disease': [1, 1],
        'rheumatic_disease': [1, 1],
        'peptic_ulcer': [1, 0],
        'mild_liver_disease': [1, 2],
        'uncomplicated_diabetes': [1, 0],
        'complicated_diabetes': [2, 1],
        'hemiplegia': [2, 2],
        'renal_disease': [2, 1],
        'cancer': [2, 2],
        'severe_liver_disease': [3, 4],
        'metastatic_cancer': [6, 6],
        'aids': [6, 4],
    } %}
    {% set charlson_hierarchy = {
        'mild_liver_disease': 'severe_liver_disease',
        'uncomplicated_diabetes': 'complicated_diabetes',
        'cancer': 'metastatic_cancer',
    } %}
    {# van Walraven 2009, Sharma 2021 (Swiss). #}
    {% set elixhauser = {
        'heart_failure': [7, 13],
        'arrhythmia': [5, 6],
        'valvular_disease': [-1, -1],
        'pulmonary_circulation_disorder': [4, 6],
        'peripheral_vascular_disease': [2, 3],
        'uncomplicated_hypertension': [0, -4],
        'complicated_hypertension': [0, -3],
        'paralysis': [7, 11],
        'other_neurological_disorder': [6, 10],
        'chronic_pulmonary_disease': [3, 3],
        'uncomplicated_diabetes': [0, 1],
        'complicated_diabetes': [0, -1],
        'hypothyroidism': [0, -3],
        'renal_failure': [5, 8],
        'liver_disease': [11, 16],
        'peptic_ulcer': [0, 0],
        'aids': [0, 0],
        'lymphoma': [9, 9],
        'metastatic_cancer': [12, 17],
        'solid_tumour': [4, 10],
        'rheumatic_disease': [0, -1],
        'coagulopathy': [3, 9],
        'obesity': [-4, -6],
        'weight_loss': [6, 6],
        'fluid_electrolyte_disorder': [5, 5],
        'blood_loss_anaemia': [-2, -5],
        'deficiency_anaemia': [-2, -7],
        'alcohol_abuse': [0, -3],
        'drug_abuse': [-7, -5],
        'psychosis': [0, -4],
        'depression': [-3, -3],
    } %}
    {% set pediatric = [
        'brain_cancer', 'diabetes_insipidus', 'asphyxia', 'shock', 'leukaemia', 'heart_failure',
        'feeding_problem', 'aspiration_pneumonitis', 'stroke', 'candidiasis', 'head_injury', 'acidosis',
        'hypertension', 'respiratory_failure', 'lung_contusion', 'septicaemia', 'ventricular_septal_defect',
        'congenital_subaortic_stenosis', 'arrhythmia', 'coagulopathy', 'agranulocytosis', 'fever',
        'hydrocephalus', 'pneumonia', 'femur_fracture', 'seizure_or_epilepsy', 'developmental_delay',
        'cerebral_palsy', 'urinary_tract_infection', 'pleural_effusion', 'anaemia', 'oesophagitis',
        'acute_renal_failure', 'gastroenteritis', 'otitis_media', 'dehydration', 'asthma',
    ] %}
    {{ return({
        'charlson': {
            'names': charlson | list,
            'replaced_by': charlson_hierarchy,
            'scores': {
                'charlson_index': charlson.values() | map('first') | list,
                'charlson_quan': charlson.values() | map('last') | list,
            },
        },
        'elixhauser': {
            'names': elixhauser | list,
            'replaced_by': {
                'uncomplicated_hypertension': 'complicated_hypertension',
                'uncomplicated_diabetes': 'complicated_diabetes',
                'solid_tumour': 'metastatic_cancer',
            },
            'scores': {
                'elixhauser_van_walraven': elixhauser.values() | map('first') | list,
                'elixhauser_swiss': elixhauser.values() | map('last') | list,
                'elixhauser_count': [1] * elixhauser | length,
            },
        },
        'charlson_deyo': {
            'names': charlson | list,
            'replaced_by': charlson_hierarchy,
            'scores': {'charlson_deyo': charlson.values() | map('first') | list},
        },
        'pediatric': {
            'names': pediatric,
            'replaced_by': {},
            'scores': {'pediatric_count': [1] * pediatric | length},
        },
    }) }}
{% endmacro %}


{# The scores of a stay that an operation has in a form of its own, with the cancer that is being operated on. #}
{% macro perioperative_charlson() %}
    {{ return(['charlson_index', 'charlson_quan', 'charlson_deyo']) }}
{% endmacro %}


{# The categories of the code set `abdominal`. #}
{% macro abdominal_procedures() %}
    {{ return([
        'nephrectomy', 'colectomy', 'hysterectomy', 'hepatectomy', 'cystectomy', 'pancreatectomy', 'enterectomy',
        'oophorectomy', 'splenectomy', 'jejunostomy', 'enterostomy', 'adrenalectomy', 'gastrectomy',
        'pelvic_exenteration', 'enteroenterostomy',
    ]) }}
{% endmacro %}
