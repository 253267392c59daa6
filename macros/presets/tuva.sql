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


{# The codes are those of the UB-04 claim form. Disposition 30 is "still a patient", and 00 and 99 are unknown.
   One that is not on the form, such as "Expired", is passed on as it is, so that it is never taken for a survivor. #}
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
            when stays.admit_type in ('1', '2', '5') then 'emergent'
            when stays.admit_type = '3' then 'elective'
            when stays.admit_type = '4' then 'newborn'
        end as admission_type,
        case
            when stays.disposition in ('20', '40', '41', '42') then 'yes'
            when {{ casemix.matches('stays.disposition', '^(0[1-9]|21|43|5[01]|6[1-69]|7[0-2]|8[1-9]|9[0-5])$') }} then 'no'
            when stays.disposition not in ('00', '30', '99') then stays.disposition
        end as died_in_hospital,
        people.death_date,
        stays.admit_source = '4' as transferred_in,
        stays.disposition in ('02', '05', '43', '66', '82', '85', '88', '94') as transferred_out,
        stays.delivery_flag as is_delivery,
        stays.facility_name,
        stays.drg_code,
        stays.data_source
    from (
        select
            stays.*,
            {{ casemix._tuva_code('admit_type_code') }} as admit_type,
            {{ casemix._tuva_code('admit_source_code') }} as admit_source,
            {{ casemix.replace_matches(casemix._tuva_code('discharge_disposition_code'), '^([0-9])$', '0$1') }} as disposition
        from {{ encounter }} as stays
        where {{ casemix._tuva_is_inpatient() }}
    ) as stays
    left join {{ patient }} as people on stays.person_id = people.person_id and stays.data_source = people.data_source
{% endmacro %}


{# Each of a stay's claims has a first diagnosis, so the principal one is the encounter's where it has one.
   Physicians' claims do not say what arose in hospital, so they are left out where another claim does. #}
{% macro _tuva_diagnoses(encounter, condition) %}
    {%- set has_indicator = 'max(case when ' ~ casemix.filled_text('codes.present_on_admit_code') ~ ' is null then 0 else 1 end)' %}
    select distinct encounter_id, code, code_system, is_principal, present_on_admission
    from (
        select
            codes.encounter_id,
            codes.source_code as code,
            codes.code_system,
            coalesce(
                {{ casemix.clean_code('codes.source_code') }} = {{ casemix.clean_code(casemix.filled_text('stays.primary_diagnosis_code')) }},
                {{ casemix._tuva_code('codes.condition_rank') }} = '1',
                false
            ) as is_principal,
            codes.present_on_admit_code as present_on_admission,
            {{ has_indicator }} over (partition by codes.encounter_id, codes.claim_id) as claim_has_indicator,
            {{ has_indicator }} over (partition by codes.encounter_id) as stay_has_indicator
        from {{ casemix._tuva_inpatient(encounter, condition) }}
            and codes.code_system in ('icd-10-cm', 'icd-9-cm')
            and {{ casemix._tuva_is_standing(casemix.optional_text(condition, 'status', 'codes')) }}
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
    where {{ casemix._tuva_is_inpatient() }}
{%- endmacro %}


{# By person, since the results that LAPS needs are often filed under the emergency visit.
   As in Tuva's own quality measures, the order names the test only where no component does. #}
{% macro _tuva_labs(lab_result) %}
    select
        person_id as patient_id,
        coalesce(
            {%- for name in ['normalized_component_code', 'source_component_code', 'normalized_order_code', 'source_order_code'] %}
            {{ casemix.optional_text(lab_result, name, 'results') }}{{ ',' if not loop.last }}
            {%- endfor %}
        ) as test,
        result as value,
        coalesce({{ casemix.filled_text('source_units') }}, {{ casemix.filled_text('normalized_units') }}) as unit,
        coalesce(collection_datetime, result_datetime) as collected_at
    from {{ lab_result }} as results
    where {{ casemix._tuva_is_standing(casemix.filled_text('status')) }}
{% endmacro %}


{% macro _tuva_code(column) %}
    {{ return(casemix.without_padding_zeros(casemix.filled_text(column))) }}
{% endmacro %}


{% macro _tuva_is_inpatient() -%}
    lower(trim(stays.encounter_type)) = 'acute inpatient'
{%- endmacro %}


{# Tuva keeps the clinical records that their source has withdrawn, under the source's own status. #}
{% macro _tuva_is_standing(status) -%}
    {{ casemix.replace_matches('lower(coalesce(' ~ status ~ ", ''))", '[^a-z]') }} not in ('cancelled', 'canceled', 'enteredinerror', 'refuted')
{%- endmacro %}
