{# Each published code set, and the seed that holds it. #}
{% macro published_code_sets() %}
    {{ return({
        'charlson': 'casemix_comorbidity_codes',
        'charlson_deyo': 'casemix_comorbidity_codes',
        'elixhauser': 'casemix_comorbidity_codes',
        'pediatric': 'casemix_pediatric_codes',
        'pediatric_excluded': 'casemix_pediatric_codes',
        'infarction': 'casemix_infarction_codes',
        'infarction_excluded': 'casemix_infarction_codes',
        'abdominal': 'casemix_surgery_codes',
        'pospom': 'casemix_surgery_codes',
    }) }}
{% endmacro %}


{# A code set as a map (code_set, code_system, prefix, category, source): its published rows and the user's. #}
{% macro code_set(name) %}
    {%- set seed = casemix.published_code_sets().get(name) -%}
    (
        {%- if seed %}
        select code_set, code_system, prefix, category, source
        from {{ ref('casemix', seed) }}
        where code_set = '{{ name }}'
        {%- if name == 'charlson_deyo' %}
        {#- Deyo lists only ICD-9; Quan's ICD-10 list is its translation. #}
        union all
        select '{{ name }}' as code_set, code_system, prefix, category, source
        from {{ casemix.code_set('charlson') }} as quan
        where code_system <> 'icd9cm'
        {%- endif %}
        {%- endif %}
        {%- if not seed or casemix.setting('code_sets') %}
        {{ 'union all' if seed }}
        select code_set, code_system, prefix, category, source
        from {{ casemix.local_code_sets() }} as local_codes
        where code_set = {{ casemix.literal(name) }}
        {%- endif %}
    )
{%- endmacro %}


{# Several code sets as one map. #}
{% macro union_of_code_sets(names) -%}
    (
        {%- for name in names %}
        select * from {{ casemix.code_set(name) }} as one_set {{ 'union all' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{# The user's rows, from casemix_code_sets. A row without a category is a category of its own. #}
{% macro local_code_sets() -%}
    (
        select
            code_set,
            {{ casemix.clean_code_system('code_system') }} as code_system,
            {{ casemix.clean_code('prefix') }} as prefix,
            case
                when code_set = 'diagnosis_group' then upper(category)
                else coalesce(category, {{ casemix.clean_code('prefix') }})
            end as category,
            'local' as source,
            coalesce(weight, 1) as weight,
            combine,
            case
                when {{ casemix.clean_code_system('code_system') }} in ('cci', 'icd10pcs', 'cpt') then 'procedures'
                else coalesce(applies_to, 'diagnoses')
            end as applies_to,
            prefix like '%-%' and lower(code_system) <> 'cci' as is_range,
            unreadable_columns
        from ({{ casemix.read_input('code_sets') }}) as supplied
    )
{%- endmacro %}


{# The code sets that are the user's own, not additions to ours: {name: {combine, on_diagnoses, on_procedures}}. #}
{% macro own_code_sets() %}
    {% set seed = casemix.setting('code_sets') %}
    {% set sets = {} %}
    {% if seed %}
        {% set query %}
            select
                code_set,
                coalesce(min(combine), 'sum') as combine,
                max(case when applies_to = 'diagnoses' then 1 else 0 end) as on_diagnoses,
                max(case when applies_to = 'procedures' then 1 else 0 end) as on_procedures
            from {{ casemix.local_code_sets() }} as local_codes
            where code_set not in ({{ casemix.literals(casemix.published_code_sets()) }}, 'diagnosis_group')
            group by code_set
        {% endset %}
        {% for row in casemix.fetch(seed, query) | sort(attribute='code_set') %}
            {% do sets.update({row.code_set: row}) %}
        {% endfor %}
    {% endif %}
    {{ return(sets) }}
{% endmacro %}


{# A row that could never match, or an addition to a category that no score has, would pass unnoticed. #}
{% macro check_code_sets() %}
    {% set seed = casemix.setting('code_sets') %}
    {% if not seed %}
        {{ return('') }}
    {% endif %}
    {% set shapes = casemix.code_shapes() %}
    {% set systems = (shapes.diagnoses | list + shapes.procedures | list + ['icd10who']) | unique | list %}
    {% set categories = casemix._scored_categories() %}
    {% set query %}
        select distinct
            code_set, code_system, unreadable_columns,
            case when code_set in ({{ casemix.literals(categories) }}) then category end as category,
            case
                when is_range or not {{ casemix.matches('prefix', '^[0-9A-Z]{1,10}$') }} then prefix
            end as bad_prefix
        from {{ casemix.local_code_sets() }} as local_codes
    {% endset %}
    {% for row in casemix.fetch(seed, query) %}
        {% set where = 'casemix_code_sets: ' ~ row.code_set %}
        {% if not row.code_set or row.unreadable_columns or row.bad_prefix is not none %}
            {% do casemix.fail(
                where ~ ': a row has no readable ' ~ (row.unreadable_columns or ('prefix' if row.code_set else 'code_set')) | trim
                ~ '. Give each row a code_set and one prefix (no range or list), a number for weight, and sum or max for combine.'
            ) %}
        {% endif %}
        {% do casemix.require_known([row.code_system], systems, where ~ ': code_system') %}
        {% if row.category %}
            {% do casemix.require_known([row.category], categories[row.code_set], where ~ ': category') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The published code sets in which only some categories earn anything, and those categories. #}
{% macro _scored_categories() %}
    {% set categories = {} %}
    {% for code_set, conditions in casemix.conditions().items() %}
        {% do categories.update({code_set: conditions.names}) %}
    {% endfor %}
    {% set seed = ref('casemix', 'casemix_surgery_codes') %}
    {% for row in casemix.fetch(seed, 'select distinct code_set, category from ' ~ seed ~ ' order by category') %}
        {% do categories.setdefault(row.code_set, []).append(row.category) %}
    {% endfor %}
    {{ return(categories) }}
{% endmacro %}
