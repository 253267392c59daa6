{# The rows of casemix_index_weights, and the same for each code set that is an index of the user's own.
   There the points are 1, since each code brings its weight. A null rule leaves the choice to its var. #}
{% macro index_weights() -%}
    (
        select
            score, code_set, category, points, nullif(replaced_by, 'none') as replaced_by, combine,
            case count_principal when 'yes' then true when 'no' then false end as count_principal,
            case count_complications when 'yes' then true when 'no' then false end as count_complications,
            source
        from {{ casemix.lookup_table('casemix_index_weights') }}
        {%- if casemix.setting('code_sets') %}
        union all
        select
            code_set as score, code_set, category, 1 as points, max(replaced_by) as replaced_by,
            coalesce(min(min(combine)) over (partition by code_set), 'sum') as combine,
            null as count_principal, null as count_complications, 'local' as source
        from {{ casemix.own_codes() }} as own_codes
        where not is_addition
        group by code_set, category
        {%- endif %}
    )
{%- endmacro %}


{# Each category of a code set once, with its rules and the one or two graver forms that replace it.
   It has a number, which is quicker to group by than its two names. #}
{% macro condition_rules() -%}
    (
        with rules as (
            select distinct code_set, category, replaced_by, count_principal, count_complications
            from {{ casemix.index_weights() }} as listed_weights
        )

        select
            cast(row_number() over (order by listed.code_set, listed.category) as integer) as condition_id,
            listed.code_set,
            listed.category,
            rules.count_principal,
            rules.count_complications,
            rules.replaced_by,
            severe.replaced_by as then_replaced_by
        from (select distinct code_set, category from {{ casemix.code_lists() }} as lists) as listed
        left join rules on listed.code_set = rules.code_set and listed.category = rules.category
        left join rules as severe on rules.code_set = severe.code_set and rules.replaced_by = severe.category
    )
{%- endmacro %}


{% macro condition_weights() -%}
    (
        select rules.condition_id, index_weights.*
        from {{ casemix.index_weights() }} as index_weights
        left join {{ casemix.condition_rules() }} as rules
            on index_weights.code_set = rules.code_set and index_weights.category = rules.category
    )
{%- endmacro %}


{# Every index, for the models that have a column for each: {score: {code_set, combine, is_own, on_diagnoses, on_procedures}}. #}
{% macro index_catalog() %}
    {% set query %}
        select
            weights.score,
            weights.code_set,
            min(weights.combine) as combine,
            max(case when weights.source = 'local' then 1 else 0 end) as is_own,
            max(case when lists.applies_to = 'diagnoses' then 1 else 0 end) as on_diagnoses,
            max(case when lists.applies_to = 'procedures' then 1 else 0 end) as on_procedures
        from {{ casemix.index_weights() }} as weights
        inner join {{ casemix.code_lists() }} as lists on weights.code_set = lists.code_set and weights.category = lists.category
        group by weights.score, weights.code_set
    {% endset %}
    {% set tables = [casemix.lookup_table('casemix_index_weights')] + ([casemix.own_rows('code_sets')] if casemix.setting('code_sets') else []) %}
    {% set indices = {} %}
    {% for row in casemix.query_rows_if_built(tables[-1], query) | sort(attribute='score') %}
        {% do indices.update({row.score: row}) %}
    {% endfor %}
    {# From dbt 1.12, --empty empties the seeds too. The wide tables still have their columns. #}
    {% for code_set in ['charlson', 'charlson_deyo', 'elixhauser', 'pediatric'] if casemix.is_empty_build() %}
        {% for score in casemix.wide_columns([code_set]).scores if score not in indices %}
            {% do indices.update({score: {'score': score, 'code_set': code_set, 'combine': 'sum', 'on_diagnoses': 1}}) %}
        {% endfor %}
    {% endfor %}
    {{ return(indices) }}
{% endmacro %}
