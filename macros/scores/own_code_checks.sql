{# A row that could never match, or an addition to a category that no score has, would pass unnoticed. #}
{% macro check_code_sets() %}
    {% set seed = casemix.setting('code_sets') %}
    {% if not seed %}
        {{ return('') }}
    {% endif %}
    {% set shapes = casemix.code_shapes() %}
    {% set systems = (shapes.diagnoses | list + shapes.procedures | list + ['icd10who']) | unique | list %}
    {% set scored %}
        select code_set, category from {{ casemix.lookup_table('casemix_index_weights') }}
        union all
        select code_set, category from {{ casemix.lookup_table('casemix_surgery_codes') }}
    {% endset %}
    {% set scored = casemix.query_rows_if_built(seed, 'select distinct * from (' ~ scored ~ ') as scored order by category') %}
    {% set rows %}
        select distinct
            code_set, code_system, unreadable_columns,
            case when is_addition then category end as category,
            case when is_range or not {{ casemix.matches('prefix', '^[0-9A-Z]{1,10}$') }} then prefix end as bad_prefix
        from {{ casemix.own_codes() }} as own_codes
    {% endset %}
    {% for row in casemix.query_rows_if_built(seed, rows) %}
        {% set where = 'casemix_code_sets: ' ~ row.code_set %}
        {% if not row.code_set or row.unreadable_columns or row.bad_prefix is not none %}
            {% do casemix.fail(
                where ~ ': a row has no readable ' ~ (row.unreadable_columns or ('prefix' if row.code_set else 'code_set')) | trim
                ~ '. Give each row a code_set and one prefix (no range or list), a number for weight, sum or max for combine,'
                ~ ' and yes or no for what counts.'
            ) %}
        {% endif %}
        {% do casemix.require_known([row.code_system], systems, where ~ ': code_system') %}
        {% set categories = scored | selectattr('code_set', 'eq', row.code_set) | map(attribute='category') | list %}
        {% do casemix.require_known([row.category] if row.category and categories else [], categories, where ~ ': category') %}
    {% endfor %}

    {% set unusable_hierarchies %}
        select own_codes.code_set, own_codes.category
        from {{ casemix.own_codes() }} as own_codes
        left join {{ casemix.condition_rules() }} as severe
            on own_codes.code_set = severe.code_set and own_codes.replaced_by = severe.category
        where own_codes.replaced_by is not null
        group by own_codes.code_set, own_codes.category, own_codes.is_addition
        having own_codes.is_addition or count(severe.category) < count(*) or count(distinct own_codes.replaced_by) > 1
            or count(severe.then_replaced_by) > 0
    {% endset %}
    {% for row in casemix.query_rows_if_built(seed, unusable_hierarchies) %}
        {% do casemix.fail(
            'casemix_code_sets: ' ~ row.code_set ~ ': the replaced_by of "' ~ row.category ~ '" cannot be used. It names one other '
            ~ 'category of an index of your own, in a chain of at most three. For more grades, use one category with several weights.'
        ) %}
    {% endfor %}
{% endmacro %}
