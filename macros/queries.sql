{# The rows of a query, as dicts. A model's parents are final by the time it compiles, so one run of dbt asks
   each question once. `graph` is the one object that all its nodes share. #}
{% macro ask(sql) %}
    {% set answers = graph.setdefault('casemix_answers_' ~ invocation_id, {}) %}
    {% if sql not in answers %}
        {% set table = run_query(sql) %}
        {% set names = table.column_names | map('lower') | list %}
        {% set rows = [] %}
        {% for row in table.rows %}
            {% do rows.append(dict(zip(names, row))) %}
        {% endfor %}
        {% do answers.update({sql: rows}) %}
    {% endif %}
    {{ return(answers[sql]) }}
{% endmacro %}


{# ask() about `relation`, which has no rows yet while dbt parses, or compiles before a build. #}
{% macro fetch(relation, sql) %}
    {{ return(casemix.ask(sql) if casemix.is_built(relation) else []) }}
{% endmacro %}


{% macro any_row(relation, condition='true') %}
    {{ return(casemix.ask('select 1 as one from ' ~ relation ~ ' as probe where ' ~ condition ~ ' limit 1') | length > 0) }}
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
