{# The distinct spellings among `rows` of diagnoses or procedures (`table`), each cleaned once.
   Equi-join the result back on code_system and code. Missing codes are left out, unless it is `with_missing`. #}
{% macro distinct_codes(rows, table, with_missing=false) %}
    select
        code_system,
        code,
        clean_system,
        {{ casemix.clean_code('written') }} as clean_code,
        is_missing,
        not is_missing and case clean_system
            {%- for system, shape in casemix.code_shapes()[table].items() %}
            when '{{ system }}' then {{ casemix.matches('written', shape) }}
            {%- endfor %}
            else false
        end as is_readable
    from (
        select
            code_system,
            code,
            {{ casemix.clean_code_system('code_system') }} as clean_system,
            {{ casemix.replace_matches(casemix.spaced_codes('code'), '[-.^ ]+$') }} as written,
            {#- Naming the count keeps the planner from moving this test down to every row. #}
            case when row_count > 0 then {{ casemix.is_missing_code() }} end as is_missing
        from (select code_system, code, count(*) as row_count from {{ rows }} as coded group by code_system, code) as spellings
    ) as cleaned
    {{ 'where not is_missing' if not with_missing }}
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
