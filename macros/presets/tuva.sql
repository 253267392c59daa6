{# The acute inpatient stays of Tuva's core tables, by the column names of tuva-health/tuva-core. #}
{% macro tuva_preset() %}
    {{ return({
        'find': casemix._tuva_table,
        'tables': {
            'encounters': {'macro': casemix._tuva_encounters, 'reads': ['encounter', 'patient']},
            'diagnoses': {'macro': casemix._tuva_diagnoses, 'reads': ['encounter', 'condition']},
            'procedures': {'macro': casemix._tuva_procedures, 'reads': ['encounter', 'procedure']},
            'labs': {'macro': casemix._tuva_labs, 'reads': ['lab_result']},
        },
    }) }}
{% endmacro %}


{# Tuva builds lab_result only from clinical data. #}
{% macro _tuva_table(name) %}
    {% set exists = name != 'lab_result' or var('clinical_enabled', false) | string | lower == 'true' %}
    {{ return(ref('the_tuva_project', 'core__' ~ name) if exists else none) }}
{% endmacro %}


{# The codes are those of the UB-04 claim form. Disposition 30 is "still a patient", and 00 is unknown. #}
{% macro _tuva_encounters(encounter, patient) %}
    select
        stays.encounter_id,
        stays.person_id as patient_id,
        stays.facility_npi as facility_id,
        stays.encounter_start_date as admitted_at,
        stays.encounter_end_date as discharged_at,
        people.birth_date,
        people.sex,
        people.race,
        case
            when stays.admit_type_code in ('1', '2', '5') then 'emergent'
            when stays.admit_type_code = '3' then 'elective'
            when stays.admit_type_code = '4' then 'newborn'
        end as admission_type,
        case
            when stays.discharge_disposition_code not in ('00', '30', '')
                then stays.discharge_disposition_code in ('20', '40', '41', '42')
        end as died_in_hospital,
        people.death_date,
        stays.admit_source_code = '4' as transferred_in,
        stays.discharge_disposition_code in ('02', '05', '43', '66', '82', '85', '88', '94') as transferred_out,
        stays.delivery_flag as is_delivery,
        stays.facility_name,
        stays.drg_code,
        stays.data_source
    from {{ encounter }} as stays
    left join {{ patient }} as people on stays.person_id = people.person_id and stays.data_source = people.data_source
    where stays.encounter_type = 'acute inpatient'
{% endmacro %}


{# Each of a stay's claims has a first diagnosis, so the principal one is the encounter's where it has one.
   Physicians' claims do not say what arose in hospital, so they are left out where another claim does. #}
{% macro _tuva_diagnoses(encounter, condition) %}
    {%- set has_indicator = "max(case when codes.present_on_admit_code <> '' then 1 else 0 end)" %}
    select distinct encounter_id, code, code_system, is_principal, present_on_admission
    from (
        select
            codes.encounter_id,
            codes.source_code as code,
            codes.code_system,
            coalesce(
                {{ casemix.clean_code('codes.source_code') }} = {{ casemix.clean_code("nullif(stays.primary_diagnosis_code, '')") }},
                {{ casemix.cast_to('integer', 'codes.condition_rank') }} = 1,
                false
            ) as is_principal,
            codes.present_on_admit_code as present_on_admission,
            {{ has_indicator }} over (partition by codes.encounter_id, codes.claim_id) as claim_has_indicator,
            {{ has_indicator }} over (partition by codes.encounter_id) as stay_has_indicator
        from {{ casemix._tuva_inpatient(encounter, condition) }} and codes.code_system in ('icd-10-cm', 'icd-9-cm')
    ) as coded
    where claim_has_indicator = stay_has_indicator
{% endmacro %}


{% macro _tuva_procedures(encounter, procedure) %}
    select
        codes.encounter_id,
        codes.source_code as code,
        case codes.code_system when 'icd-10-pcs' then 'icd10pcs' when 'icd-9-pcs' then 'icd9cm' else 'cpt' end as code_system,
        codes.procedure_date as performed_at
    from {{ casemix._tuva_inpatient(encounter, procedure) }} and codes.code_system in ('icd-10-pcs', 'icd-9-pcs', 'hcpcs')
{% endmacro %}


{% macro _tuva_inpatient(encounter, codes) -%}
    {{ codes }} as codes
    inner join {{ encounter }} as stays on codes.encounter_id = stays.encounter_id and codes.data_source = stays.data_source
    where stays.encounter_type = 'acute inpatient'
{%- endmacro %}


{# By person, since the results that LAPS needs are often filed under the emergency visit. #}
{% macro _tuva_labs(lab_result) %}
    select
        person_id as patient_id,
        coalesce(normalized_component_code, source_component_code) as test,
        result as value,
        coalesce(source_units, normalized_units) as unit,
        coalesce(collection_datetime, result_datetime) as collected_at
    from {{ lab_result }}
    where {{ casemix.replace_matches("lower(coalesce(status, ''))", '[^a-z]') }} not in ('cancelled', 'canceled', 'enteredinerror')
{% endmacro %}
