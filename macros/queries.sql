{# The rows of a query on `relation`, as dicts. None exist yet while dbt parses, or compiles before a build. #}
{% macro fetch(relation, sql) %}
    {% if not casemix.is_built(relation) %}
        {{ return([]) }}
    {% endif %}
    {% set table = run_query(sql) %}
    {% set names = table.column_names | map('lower') | list %}
    {% set rows = [] %}
    {% for row in table.rows %}
        {% do rows.append(dict(zip(names, row))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# `relation` may be the text that a var rendered. Anything that dbt does not build is taken to exist. #}
{% macro is_built(relation) %}
    {% if not execute %}
        {{ return(false) }}
    {% elif model.resource_type == 'model' and flags.WHICH in ['build', 'run', 'retry'] %}
        {# A model that is being built must fail on a missing parent, and not take it for an empty one. #}
        {{ return(true) }}
    {% endif %}
    {% for node in graph.get('nodes', {}).values() | selectattr('relation_name', 'eq', relation | string) %}
        {{ return(adapter.get_relation(node.database, node.schema, node.alias) is not none) }}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{# A short hash of some lines of text, whatever their order. #}
{% macro digest(lines) %}
    {{ return(local_md5(lines | sort(case_sensitive=true) | join('\n'))[:12]) }}
{% endmacro %}


{# A query of constant rows. `columns` maps each name to its type, and each row lists its values. #}
{% macro constant_rows(columns, rows=[]) %}
    {%- set types = casemix.dialect().types %}
    {%- for row in rows or [[none] * columns | length] %}
    {{ 'union all ' if not loop.first }}select
        {%- for name, kind in columns.items() %} cast({{ casemix.literal(row[loop.index0]) }} as {{ types[kind] }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- endfor %}
    {{ 'from (select 1 as one) as nothing_at_all where false' if not rows }}
{% endmacro %}
