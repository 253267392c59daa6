{# The hosp module of MIMIC-IV. From files every column is text, so numbers and times are cast before use. #}
{% macro mimic_iv_preset() %}
    {{ return({
        'find': casemix._mimic_iv_table,
        'optional': ['services'],
        'tables': {
            'encounters': {'macro': casemix._mimic_iv_encounters, 'reads': ['admissions', 'patients', 'services']},
            'diagnoses': {'macro': casemix._mimic_iv_diagnoses, 'reads': ['diagnoses_icd']},
            'procedures': {'macro': casemix._mimic_iv_procedures, 'reads': ['procedures_icd']},
            'labs': {'macro': casemix._mimic_iv_labs, 'reads': ['labevents']},
        },
    }) }}
{% endmacro %}


{% macro _mimic_iv_table(name) %}
    {{ return(casemix._mimic_iv_find_services() if name == 'services' else source('mimic_iv', name)) }}
{% endmacro %}


{# dbt cannot parse a source() that is not declared, and says which are only once it runs.
   Undeclared, the table is looked for beside admissions. #}
{% macro _mimic_iv_find_services() %}
    {% if not execute %}
        {{ return(none) }}
    {% endif %}
    {% set declared = graph.sources.values() | selectattr('source_name', 'eq', 'mimic_iv') | map(attribute='name') | list %}
    {% if 'services' not in declared %}
        {% set admissions = source('mimic_iv', 'admissions') %}
        {% set found = adapter.get_relation(admissions.database, admissions.schema, 'services') %}
        {# In a shared schema, a table of so common a name may be someone else's. #}
        {{ return(found if found and 'curr_service' in casemix.columns_of(found) else none) }}
    {% endif %}
    {% set services = source('mimic_iv', 'services') %}
    {# dbt-duckdb reads an `external` source from a file, which is in no schema. #}
    {{ return(services if services.external or adapter.get_relation(services.database, services.schema, services.identifier) else none) }}
{% endmacro %}


{% macro _mimic_iv_encounters(admissions, patients, services) %}
    {%- set last_discharge = 'max(' ~ casemix.cast_to('timestamp', 'dischtime') ~ ') over (partition by admissions.subject_id)' %}
    select
        admissions.hadm_id as encounter_id,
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
        {%- if services %}
        {#- The surgical services are those of the R package ricu. #}
        case
            when admitting_service in ('SURG', 'CSURG', 'NSURG', 'PSURG', 'TSURG', 'VSURG', 'ORTHO', 'TRAUM', 'ENT', 'DENT')
                then 'surgical'
            when admitting_service is not null then 'medical'
        end as service,
        admitting_service,
        {%- endif %}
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
    {%- if services %}
    left join ({{ casemix._mimic_iv_admitting_services(admissions, services) }}) as admitting on admissions.hadm_id = admitting.hadm_id
    {%- endif %}
{% endmacro %}


{# The service that had the patient at admission. The first one is often entered some hours late, and still counts.
   A move to another after admission tells how the stay went, so it does not. #}
{% macro _mimic_iv_admitting_services(admissions, services) %}
    {%- set began_at = casemix.cast_to('timestamp', 'services.transfertime') %}
    select hadm_id, admitting_service
    from (
        select
            services.hadm_id,
            upper({{ casemix.filled_text('services.curr_service') }}) as admitting_service,
            row_number() over (
                partition by services.hadm_id
                order by
                    case when {{ began_at }} <= {{ casemix.cast_to('timestamp', 'admissions.admittime') }} then {{ began_at }} end desc nulls last,
                    {{ began_at }} nulls last,
                    services.curr_service
            ) as preference
        from {{ services }} as services
        inner join {{ admissions }} as admissions on services.hadm_id = admissions.hadm_id
    ) as ranked
    where preference = 1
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
            encounter_id,
            patient_id,
            test,
            case
                when valuenum is not null then valuenum
                when {{ casemix.matches('value_text', '^[0-9]*[.]?[0-9]+$') }} then value_text
                else {{ casemix._mimic_iv_bound("coalesce(nullif(value_text, '___'), comments)") }}
            end as value,
            unit,
            collected_at
        from (
            select
                hadm_id as encounter_id,
                subject_id as patient_id,
                case
                    when {{ item }} in ({{ casemix.literals(own_items or [0]) }}) then {{ casemix.cast_to('text', 'itemid') }}
                    {%- for test, items in tests.items() %}
                    when {{ item }} in ({{ casemix.literals(items) }}) {{ 'and is_arterial' if 'arterial' in test }} then '{{ test }}'
                    {%- endfor %}
                end as test,
                {{ casemix.filled_text('results.valuenum') }} as valuenum,
                {{ casemix.filled_text('results.value') }} as value_text,
                {{ casemix.optional_text(labevents, 'comments', 'results') }} as comments,
                valueuom as unit,
                charttime as collected_at
            from {{ labevents }} as results
            left join (
                select distinct specimen_id, true as is_arterial from {{ labevents }} where {{ item }} = 52033 and value = 'ART.'
            ) as specimens on results.specimen_id = specimens.specimen_id
        ) as named
        where test is not null
    ) as valued
    where value is not null
{% endmacro %}


{# A result beyond the assay's range has no valuenum. It is in `value`, or more often opens `comments`, as in
   "<3*." or "GREATER THAN 500.  VERIFIED.". This gives <3 and >500, and null for any other text.
   The sentence must end after the number or its unit, since "LESS THAN 1 ML RECEIVED" is no result. #}
{% macro _mimic_iv_bound(text) %}
    {%- set one_line = casemix.replace_matches('upper(' ~ text ~ ')', '[^!-~]+', ' ') %}
    {%- set signed = "replace(replace(replace(" ~ one_line ~ ", 'LESS THAN', '<'), 'GREATER THAN', '>'), ' OR EQUAL TO', '=')" %}
    {%- set number = '[0-9]+(,[0-9]{3})*([.][0-9]+)?|[.][0-9]+' %}
    {%- set unit = '[A-Z]+/[A-Z]+|MM ?HG|%' %}
    {%- set bound = '^([<>]=?) ?(' ~ number ~ ')[ *]*(' ~ unit ~ ')?[ *]*([.;]([^0-9].*)?)?$' -%}
    case when {{ casemix.matches(signed, bound) }} then replace({{ casemix.replace_matches(signed, bound, '$1$2') }}, ',', '') end
{%- endmacro %}
