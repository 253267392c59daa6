{# The rows of some code sets, or of all: the published ones and the user's. #}
{% macro code_lists(names=none) -%}
    {%- set has_deyo = not names or 'charlson_deyo' in names %}
    {%- set is_wanted = 'code_set in (' ~ casemix.literals(names + ['charlson'] * has_deyo) ~ ')' if names else 'true' -%}
    (
        with listed as (
            select
                code_set, code_system, prefix, category, source,
                {{ casemix._applies_to('code_system', 'null') }} as applies_to,
                {{ casemix.cast_to('double', 1) }} as weight,
                {{ casemix.cast_to('boolean', 'null') }} as count_principal,
                {{ casemix.cast_to('boolean', 'null') }} as count_complications
            from {{ casemix.published_codes() }} as published
            where {{ is_wanted }}
            {%- if casemix.setting('code_sets') %}
            union all
            select code_set, code_system, prefix, category, 'local' as source, applies_to, weight, count_principal, count_complications
            from {{ casemix.own_codes() }} as own_codes
            where {{ is_wanted }}
            {%- endif %}
        )

        select * from listed {{ "where code_set <> 'charlson'" if names and 'charlson' not in names }}
        {%- if has_deyo %}
        union all
        -- Deyo lists only ICD-9. Quan's ICD-10 list is its translation.
        select 'charlson_deyo' as code_set, code_system, prefix, category, source, applies_to, weight, count_principal, count_complications
        from listed
        where code_set = 'charlson' and code_system <> 'icd9cm'
        {%- endif %}
    )
{%- endmacro %}


{% macro published_codes() -%}
    (
        {%- for subject in ['comorbidity', 'pediatric', 'infarction', 'surgery', 'course'] %}
        select code_set, code_system, prefix, category, source from {{ casemix.lookup_table('casemix_' ~ subject ~ '_codes') }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{# The rows of casemix_code_sets. One that adds to a published set takes that set's points, and has no weight of its own. #}
{% macro own_codes() -%}
    (
        select
            supplied.code_set,
            {{ casemix.clean_code_system('code_system') }} as code_system,
            {{ casemix.clean_code('prefix') }} as prefix,
            case
                when supplied.code_set = 'diagnosis_group' then upper(category)
                else coalesce(category, {{ casemix.clean_code('prefix') }})
            end as category,
            published.code_set is not null or supplied.code_set = 'diagnosis_group' as is_addition,
            case when published.code_set is null then coalesce(weight, 1) else 1 end as weight,
            {{ casemix._applies_to(casemix.clean_code_system('code_system'), 'applies_to') }} as applies_to,
            prefix like '%-%' and lower(code_system) <> 'cci' as is_range,
            combine,
            replaced_by,
            count_principal,
            count_complications,
            unreadable_columns
        from {{ casemix.own_rows('code_sets') }} as supplied
        left join (select distinct code_set from {{ casemix.published_codes() }} as codes) as published
            on supplied.code_set = published.code_set
    )
{%- endmacro %}


{% macro _applies_to(code_system, stated) -%}
    case when {{ code_system }} in ('cci', 'icd10pcs', 'cpt') then 'procedures' else coalesce({{ stated }}, 'diagnoses') end
{%- endmacro %}
