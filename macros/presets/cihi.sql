{# CIHI's diagnosis types, in the column diagnosis_type of the user's own diagnoses. #}
{% macro cihi_preset() %}
    {{ return({'recodings': {'diagnoses': {'macro': casemix._cihi_diagnoses, 'reads': ['diagnosis_type']}}}) }}
{% endmacro %}


{# Types M, W, X and Y say what took up the stay, not when it began: the same code as type 2 says that it arose
   in hospital. An emergency department's diagnoses have the type ED, or none. Types 0 and 3 to 9 are no
   comorbidities, and any other type is passed on as a value that cannot be read. #}
{% macro _cihi_diagnoses(source) %}
    {% set given = source.columns %}
    {% set type = "coalesce(upper(trim(" ~ casemix.supplied_text(given.diagnosis_type) ~ ")), '')" %}
    {% set rows -%}
    (
        select
            encounter_id,
            code,
            code_system,
            diagnosis_type = 'M' as is_principal,
            case
                when diagnosis_type = '2' or (diagnosis_type in ('M', 'W', 'X', 'Y') and is_also_type_2 = 1) then 'N'
                when diagnosis_type in ('1', 'M', 'W', 'X', 'Y', 'ED', '') then 'Y'
                else 'type ' || diagnosis_type
            end as present_on_admission
        from (
            select
                {{ given.encounter_id.sql }} as encounter_id,
                {{ given.code.sql }} as code,
                {{ given.code_system.sql if 'code_system' in given else casemix.literal(casemix.setting('diagnosis_code_system') or 'icd10ca') }} as code_system,
                {{ type }} as diagnosis_type,
                max(case when {{ type }} = '2' then 1 else 0 end) over (
                    partition by {{ given.encounter_id.sql }}, {{ casemix.clean_code(casemix.cast_to('text', given.code.sql)) }}
                ) as is_also_type_2
            from {{ source['from'] }} as supplied
        ) as typed
        where diagnosis_type not in ('0', '3', '4', '5', '6', '7', '8', '9')
    )
    {%- endset %}
    {% set types = {
        'encounter_id': given.encounter_id.type, 'code': given.code.type, 'code_system': 'text',
        'is_principal': 'boolean', 'present_on_admission': 'text',
    } %}
    {{ return(casemix.subquery_source(rows, types)) }}
{% endmacro %}
