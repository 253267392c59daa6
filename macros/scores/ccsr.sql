{# Public. One row for each encounter_id in `diagnoses` that has a principal diagnosis: its code and its
   CCSR category (CCS, for ICD-9). Without is_principal, every row is taken as principal.
   A stay whose principal diagnoses fall in different groups has no group. #}
{% macro ccsr(diagnoses, columns={}, code_system=none) %}
    {%- do casemix.check_code_sets() %}
    {%- set source = casemix.input_source('diagnoses', diagnoses, columns) %}
    {%- set rows = '(' ~ casemix.read_input('diagnoses', diagnoses, columns, code_system) ~ ')' %}
    {{ casemix.diagnosis_groups(rows, casemix.literal(not source or 'is_principal' not in source.columns)) }}
{% endmacro %}


{# The same of staged diagnoses. `all_are_principal` is SQL. #}
{% macro diagnosis_groups(diagnoses, all_are_principal) %}
    with principals as (
        select encounter_id, code_system, code
        from {{ diagnoses }} as diagnoses
        where encounter_id is not null and coalesce(is_principal, {{ all_are_principal }})
    ),

    codes as ({{ casemix.distinct_codes('principals', 'diagnoses') }}),

    best_matches as ({{ casemix.best_group_matches('codes') }}),

    grouped_codes as (
        select
            codes.code_system,
            codes.code,
            codes.clean_system,
            codes.clean_code,
            best_matches.category,
            best_matches.match_type,
            row_number() over (order by codes.clean_system, codes.clean_code, codes.code_system, codes.code) as code_number,
            dense_rank() over (order by best_matches.category) as group_number
        from codes
        left join best_matches on {{ casemix.same_code('codes', 'best_matches') }}
    ),

    stays as (
        select principals.encounter_id, min(grouped_codes.code_number) as code_number
        from principals
        inner join grouped_codes on {{ casemix.same_code('principals', 'grouped_codes') }}
        group by principals.encounter_id
        having min(grouped_codes.group_number) = max(grouped_codes.group_number)
    )

    select
        stays.encounter_id,
        grouped_codes.clean_system as principal_code_system,
        grouped_codes.clean_code as principal_code,
        grouped_codes.category as diagnosis_group,
        group_names.name as diagnosis_group_name,
        coalesce(group_names.body_system, substr(grouped_codes.category, 1, 3)) as body_system,
        grouped_codes.match_type
    from stays
    inner join grouped_codes on stays.code_number = grouped_codes.code_number
    left join {{ casemix.lookup_table('casemix_diagnosis_groups') }} as group_names
        on grouped_codes.category = group_names.diagnosis_group
{% endmacro %}


{# The group of each of distinct_codes(). The user's rows come first, then an imported file, which speaks only
   of whole codes, then our longest prefix. Only ICD-10-CM marks later care in a seventh character. #}
{% macro best_group_matches(codes) %}
    select
        code_system,
        code,
        category,
        case
            when source in ('local', 'imported', 'model-labelled') then source
            when prefix = clean_code then 'exact'
            else 'prefix'
        end as match_type
    from (
        select
            matches.*,
            row_number() over (
                partition by code_system, code
                order by
                    case source when 'local' then 1 when 'imported' then 2 else 3 end,
                    length(prefix) desc,
                    case when map_system = 'icd10' then 2 else 1 end,
                    case when seventh = 'any' then 2 else 1 end,
                    category
            ) as preference
        from ({{ casemix.match_codes(codes, casemix.diagnosis_group_map(), ['seventh', 'category', 'source']) }}) as matches
        where (source <> 'imported' or prefix = clean_code)
            and seventh in ('any', case
                when clean_system <> 'icd10cm' then 'initial'
                when substr(clean_code, 7, 1) = 'S' then 'sequela'
                when substr(clean_code, 7, 1) in ({{ casemix.literals('DEFGHJKMNPQR') }}) then 'subsequent'
                else 'initial'
            end)
    ) as ranked
    where preference = 1
{% endmacro %}


{% macro diagnosis_group_map() -%}
    (
        select code_system, prefix, seventh, category, source
        from {{ casemix.lookup_table('casemix_diagnosis_group_codes') }}
        {%- if casemix.setting('imported_ccsr') %}
        union all
        select code_system, code as prefix, 'any' as seventh, diagnosis_group as category, 'imported' as source
        from {{ casemix.stored_seed('imported_ccsr') }} as imported
        {%- endif %}
        {%- if casemix.setting('code_sets') %}
        union all
        select code_system, prefix, 'any' as seventh, category, 'local' as source
        from {{ casemix.own_codes() }} as own_codes
        where code_set = 'diagnosis_group'
        {%- endif %}
    )
{%- endmacro %}
