{# How a code of each system is written. One that does not fit is unreadable: without their marks, the range C00-C97
   would read as a cancer, and 42.0, which has lost the zero of 042.0, as 420. #}
{% macro code_shapes() %}
    {# The NHS marks an asterisk or dagger code in the sixth place, as in F023-A. #}
    {% set icd10 = '^[A-Z][0-9A][0-9A-Z][.]?([0-9A-Z]{0,4}|[0-9X]-[AD])$' %}
    {{ return({
        'diagnoses': {
            'icd10cm': icd10, 'icd10ca': icd10, 'icd10': icd10,
            'icd9cm': '^([0-9V][0-9]{2}[.]?[0-9]{0,2}|E[0-9]{3}[.]?[0-9]?)$',
        },
        'procedures': {
            'cci': '^[0-9][-.]?[A-Z]{2}[-.]?[0-9]{2}([-.^]*[A-Z]([-.^]*[0-9A-Z]){0,4})?$',
            'icd10pcs': '^([0-9A-Z][.]?){7}$',
            'icd9cm': '^[0-9]{2}[.]?[0-9]{0,2}$',
            'cpt': '^[0-9A-Z][0-9]{3}[0-9A-Z]$',
        },
    }) }}
{% endmacro %}


{# A code without its marks: " i50.9*" is I509. #}
{% macro clean_code(code) %}
    {{ return(casemix.replace_matches(casemix.spaced_codes(code), '[-.^]')) }}
{% endmacro %}


{% macro clean_code_system(code_system) %}
    {{ return(casemix.replace_matches('lower(' ~ code_system ~ ')', '[^a-z0-9]')) }}
{% endmacro %}


{# The distinct spellings among `rows` of diagnoses or procedures (`table`), each cleaned once.
   Equi-join the result back on code_system and code. Missing codes are left out. #}
{% macro distinct_codes(rows, table) %}
    {%- set written = casemix.replace_matches(casemix.spaced_codes('code'), '[-.^ ]+$') %}
    select
        code_system,
        code,
        clean_system,
        {{ casemix.clean_code('written') }} as clean_code,
        case clean_system
            {%- for system, shape in casemix.code_shapes()[table].items() %}
            when '{{ system }}' then {{ casemix.matches('written', shape) }}
            {%- endfor %}
            else false
        end as is_readable
    from (
        select code_system, code, {{ casemix.clean_code_system('code_system') }} as clean_system, {{ written }} as written
        from (
            select code_system, code, count(*) as row_count from {{ rows }} as coded group by code_system, code
        ) as spellings
        {#- Naming the count keeps the planner from moving this test down to every row. #}
        where case when row_count > 0 then not {{ casemix.is_missing_code() }} end
    ) as cleaned
{% endmacro %}


{# Each of distinct_codes() with every row of `map` (code_system, prefix, and `columns`) whose prefix it has.
   A code is cut at each length and equi-joined, so the work does not grow with the size of the map.
   In a map, icd10 is every flavour of ICD-10, and icd10who the flavour that data call icd10.
   `distinct` keeps PostgreSQL from moving the cutting up to every row that is joined to the result. #}
{% macro match_codes(codes, map, columns) %}
    select distinct
        prefixes.code_system,
        prefixes.code,
        prefixes.clean_system,
        prefixes.clean_code,
        code_map.code_system as map_system,
        code_map.prefix
        {%- for column in columns %},
        code_map.{{ column }}
        {%- endfor %}
    from (
        select codes.*, substr(codes.clean_code, 1, lengths.characters) as prefix
        from {{ codes }} as codes
        inner join (
            {%- for characters in range(1, 11) %} select {{ characters }} as characters {{ 'union all' if not loop.last }}{% endfor %}
        ) as lengths on length(codes.clean_code) >= lengths.characters
        where codes.is_readable
    ) as prefixes
    inner join {{ map }} as code_map on prefixes.prefix = code_map.prefix
    where code_map.code_system = prefixes.clean_system
        or (code_map.code_system = 'icd10' and prefixes.clean_system in ('icd10cm', 'icd10ca'))
        or (code_map.code_system = 'icd10who' and prefixes.clean_system = 'icd10')
{% endmacro %}


{% macro same_code(left, right) %}
    {{ return(left ~ '.code = ' ~ right ~ '.code and ' ~ left ~ '.code_system = ' ~ right ~ '.code_system') }}
{% endmacro %}


{# A diagnosis code as a level of a model. An ICD-9 V or E code is not the ICD-10 code of the same spelling. #}
{% macro code_label(clean_system, clean_code) -%}
    case when {{ clean_system }} = 'icd9cm' then 'icd9cm:' else '' end || {{ clean_code }}
{%- endmacro %}
