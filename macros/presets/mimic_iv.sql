{# The hosp module of MIMIC-IV. From files every column is text, so numbers and times are cast before use. #}
{% macro mimic_iv_preset() %}
    {{ return({
        'find': casemix._mimic_iv_table,
        'tables': {
            'encounters': {'macro': casemix._mimic_iv_encounters, 'reads': ['admissions', 'patients']},
            'diagnoses': {'macro': casemix._mimic_iv_diagnoses, 'reads': ['diagnoses_icd']},
            'procedures': {'macro': casemix._mimic_iv_procedures, 'reads': ['procedures_icd']},
            'labs': {'macro': casemix._mimic_iv_labs, 'reads': ['labevents']},
        },
    }) }}
{% endmacro %}


{% macro _mimic_iv_table(name) %}
    {{ return(source('mimic_iv', name)) }}
{% endmacro %}


{% macro _mimic_iv_encounters(admissions, patients) %}
    {%- set last_discharge = 'max(' ~ casemix.cast_to('timestamp', 'dischtime') ~ ') over (partition by admissions.subject_id)' %}
    select
        hadm_id as encounter_id,
        admissions.subject_id as patient_id,
        edregtime as arrived_at,
        admittime as admitted_at,
        dischtime as discharged_at,
        {{ casemix.cast_to('integer', 'anchor_age') }} - {{ casemix.cast_to('integer', 'anchor_year') }}
            + extract(year from {{ casemix.cast_to('timestamp', 'admittime') }}) as age_years,
        gender as sex,
        race,
        case
            when admission_type in ('ELECTIVE', 'SURGICAL SAME DAY ADMISSION') then 'elective'
            when admission_type is not null then 'emergent'
        end as admission_type,
        hospital_expire_flag as died_in_hospital,
        dod as death_date,
        {#- MIMIC-IV records deaths for a year after a patient's last discharge. #}
        {{ casemix.dialect_sql('add_days', last_discharge, 365) }} as followed_until,
        admission_location = 'TRANSFER FROM HOSPITAL' as transferred_in,
        discharge_location = 'ACUTE HOSPITAL' as transferred_out,
        admission_location,
        discharge_location,
        insurance,
        marital_status
    from {{ admissions }} as admissions
    left join {{ patients }} as patients on admissions.subject_id = patients.subject_id
{% endmacro %}


{% macro _mimic_iv_diagnoses(diagnoses_icd) %}
    select {{ casemix._mimic_iv_codes('icd10cm') }} from {{ diagnoses_icd }}
{% endmacro %}


{% macro _mimic_iv_procedures(procedures_icd) %}
    select {{ casemix._mimic_iv_codes('icd10pcs') }}, chartdate as performed_at from {{ procedures_icd }}
{% endmacro %}


{% macro _mimic_iv_codes(icd10) %}
    hadm_id as encounter_id,
    icd_code as code,
    case {{ casemix.cast_to('integer', 'icd_version') }} when 9 then 'icd9cm' when 10 then '{{ icd10 }}' end as code_system,
    {{ casemix.cast_to('integer', 'seq_num') }} = 1 as is_principal
{% endmacro %}


{# The blood tests of d_labitems, whole-blood and calculated forms included, and any item in casemix_values.
   An item does not say whether a blood gas is arterial: item 52033 of the same specimen does. #}
{% macro _mimic_iv_labs(labevents) %}
    {%- set tests = {
        'albumin': [50862, 52022, 53085, 53138],
        'bilirubin': [50885, 53089],
        'bun': [51006, 52647],
        'creatinine': [50912, 52024, 52546],
        'glucose': [50809, 50931, 52027, 52569],
        'hematocrit': [50810, 51221, 51638, 51639, 52028],
        'sodium': [50824, 50983, 52455, 52623],
        'wbc': [51300, 51301, 51755, 51756],
        'arterial_pco2': [50818],
        'arterial_ph': [50820],
        'arterial_po2': [50821],
    } %}
    {%- set own_items = (casemix.setting('values').get('labs') or {}).get('test', {}) | map('int') | select | list %}
    {%- set item = casemix.cast_to('integer', 'itemid') %}
    select * from (
        select
            hadm_id as encounter_id,
            subject_id as patient_id,
            case
                when {{ item }} in ({{ casemix.literals(own_items or [0]) }}) then {{ casemix.cast_to('text', 'itemid') }}
                {%- for test, items in tests.items() %}
                when {{ item }} in ({{ casemix.literals(items) }}) {{ 'and is_arterial' if 'arterial' in test }} then '{{ test }}'
                {%- endfor %}
            end as test,
            valuenum as value,
            valueuom as unit,
            charttime as collected_at
        from {{ labevents }} as results
        left join (
            select distinct specimen_id, true as is_arterial from {{ labevents }} where {{ item }} = 52033 and value = 'ART.'
        ) as specimens on results.specimen_id = specimens.specimen_id
        where valuenum is not null
    ) as named
    where test is not null
{% endmacro %}
