{# The columns that the wide tables and the public macros promise, in their order. No other index needs an entry. #}
{% macro wide_columns(code_sets) %}
    {% set scores = {
        'charlson': ['charlson_index', 'charlson_quan'],
        'charlson_deyo': ['charlson_deyo'],
        'elixhauser': ['elixhauser_van_walraven', 'elixhauser_swiss', 'elixhauser_count'],
        'pediatric': ['pediatric_count'],
    } %}
    {% set conditions = {
        'charlson': [
            'myocardial_infarction', 'heart_failure', 'peripheral_vascular_disease', 'cerebrovascular_disease',
            'dementia', 'chronic_pulmonary_disease', 'rheumatic_disease', 'peptic_ulcer', 'mild_liver_disease',
            'uncomplicated_diabetes', 'complicated_diabetes', 'hemiplegia', 'renal_disease', 'cancer',
            'severe_liver_disease', 'metastatic_cancer', 'aids',
        ],
        'elixhauser': [
            'heart_failure', 'arrhythmia', 'valvular_disease', 'pulmonary_circulation_disorder',
            'peripheral_vascular_disease', 'uncomplicated_hypertension', 'complicated_hypertension', 'paralysis',
            'other_neurological_disorder', 'chronic_pulmonary_disease', 'uncomplicated_diabetes',
            'complicated_diabetes', 'hypothyroidism', 'renal_failure', 'liver_disease', 'peptic_ulcer', 'aids',
            'lymphoma', 'metastatic_cancer', 'solid_tumour', 'rheumatic_disease', 'coagulopathy', 'obesity',
            'weight_loss', 'fluid_electrolyte_disorder', 'blood_loss_anaemia', 'deficiency_anaemia', 'alcohol_abuse',
            'drug_abuse', 'psychosis', 'depression',
        ],
        'pediatric': [
            'brain_cancer', 'diabetes_insipidus', 'asphyxia', 'shock', 'leukaemia', 'heart_failure', 'feeding_problem',
            'aspiration_pneumonitis', 'stroke', 'candidiasis', 'head_injury', 'acidosis', 'hypertension',
            'respiratory_failure', 'lung_contusion', 'septicaemia', 'ventricular_septal_defect',
            'congenital_subaortic_stenosis', 'arrhythmia', 'coagulopathy', 'agranulocytosis', 'fever', 'hydrocephalus',
            'pneumonia', 'femur_fracture', 'seizure_or_epilepsy', 'developmental_delay', 'cerebral_palsy',
            'urinary_tract_infection', 'pleural_effusion', 'anaemia', 'oesophagitis', 'acute_renal_failure',
            'gastroenteritis', 'otitis_media', 'dehydration', 'asthma',
        ],
    } %}
    {% set columns = {'scores': [], 'flags': {}} %}
    {% for code_set in code_sets %}
        {% do columns.scores.extend(scores[code_set]) %}
        {% for condition in conditions.get(code_set, []) %}
            {% do columns.flags.update({code_set ~ '.' ~ condition: condition}) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# A select list of the scores and flags of some code sets, from index_totals() of the flags of the `packed` ones.
   A flag is named after its code set too where two sets would give it one name. #}
{% macro wide_select(code_sets, packed=['charlson', 'elixhauser', 'pediatric']) -%}
    {%- set wide, all_flags = casemix.wide_columns(code_sets), casemix.wide_columns(packed).flags | list %}
    {%- set has_namesakes = wide.flags.values() | unique | list | length < wide.flags | length -%}
    encounter_id
    {%- for score in wide.scores %},
    cast({{ score }} as integer) as {{ score }}
    {%- endfor %}
    {%- for flag, condition in wide.flags.items() %},
    {{ casemix.unpack_flag(all_flags, flag) }} as {{ flag | replace('.', '_') if has_namesakes else condition }}
    {%- endfor %}
{%- endmacro %}
