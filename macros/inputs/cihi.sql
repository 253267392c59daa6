{# An input_source() of diagnoses, recoded from its column diagnosis_type by the rules of CIHI's HSMR, as Rgemini's
   diagnoses_at_admission() quotes them.
   Type 6 is the principal diagnosis where a stay has one, and its M is then a comorbidity.
   Types M, W, X and Y say what took up the stay, not when it began: the same code as type 2 says that it arose
   in hospital. An emergency department's diagnoses have the type ED, or none.
   A type that is not CIHI's is passed on as a value that cannot be read. #}
{% macro cihi_diagnoses(source) %}
    {% set given = source.columns %}
    {% set stay = casemix.trimmed(casemix.supplied_text(given.encounter_id)) %}
    {% set type = casemix.supplied_text(given.diagnosis_type) %}
    {% set rows -%}
    (
        select
            encounter_id,
            code,
            code_system,
            diagnosis_type = principal_type as is_principal,
            case
                when diagnosis_type in ('ED', '') then 'Y'
                when diagnosis_type not in ('M', '1', '2', '3', '6', 'W', 'X', 'Y') then 'type ' || diagnosis_type
                when is_also_type_2 = 1 then 'N'
                else 'Y'
            end as present_on_admission
        from (
            select
                typed.*,
                {#- A type 6 beside a blank or a filler is no diagnosis. #}
                case
                    when max(case when diagnosis_type = '6' and {{ casemix.matches('bare_code', '[A-Z][0-9]|[1-9]') }} then 1 else 0 end)
                        over (partition by stay) = 1 then '6'
                    else 'M'
                end as principal_type
                {%- for other in ['2', '6', 'M'] %},
                max(case when diagnosis_type = '{{ other }}' then 1 else 0 end) over (partition by stay, bare_code) as is_also_type_{{ other | lower }}
                {%- endfor %}
            from (
                select
                    {{ given.encounter_id.sql }} as encounter_id,
                    {{ given.code.sql }} as code,
                    {{ given.code_system.sql if 'code_system' in given else casemix.literal(casemix.setting('diagnosis_code_system') or 'icd10ca') }} as code_system,
                    {{ stay }} as stay,
                    {{ casemix.replace_matches('upper(' ~ casemix.cast_to('text', given.code.sql) ~ ')', '[^0-9A-Z]') }} as bare_code,
                    coalesce(case when not {{ casemix.is_missing(type) }} then upper({{ casemix.without_padding_zeros(type) }}) end, '')
                        as diagnosis_type
                from {{ source['from'] }} as supplied
            ) as typed
        ) as compared
        where case
            when diagnosis_type in ('0', '4', '5', '7', '8', '9') then false
            when diagnosis_type = principal_type then true
            {#- The principal diagnosis is no comorbidity, under whatever type it is repeated. #}
            when diagnosis_type in ('M', '1', '3', 'W', 'X', 'Y')
                and (is_also_type_6 = 1 or (is_also_type_m = 1 and principal_type = 'M')) then false
            when diagnosis_type = '3' then {{ casemix._cihi_counts_as_type_3('bare_code') }}
            else true
        end
    )
    {%- endset %}
    {% set types = {
        'encounter_id': given.encounter_id.type, 'code': given.code.type, 'code_system': 'text',
        'is_principal': 'boolean', 'present_on_admission': 'text',
    } %}
    {{ return(casemix.subquery_source(rows, types)) }}
{% endmacro %}


{# Cancer, metastasis and diabetes with a chronic complication: the codes that Rgemini lists for CIHI's HSMR. #}
{% macro _cihi_counts_as_type_3(code) -%}
    {%- set cancers = ['C00-C26', 'C30-C34', 'C37-C41', 'C43-C43', 'C45-C58', 'C60-C85', 'C88-C88', 'C90-C97'] -%}
    (
        {{ casemix.matches(code, '^E1[0134][23457]') }}
        {%- for range in cancers %}
        or substr({{ code }}, 1, 3) between '{{ range[:3] }}' and '{{ range[4:] }}'
        {%- endfor %}
    )
{%- endmacro %}
