{# The rows of a query, as dicts. A model's parents are final by the time it compiles, so each query runs
   once in a run of dbt. `graph` is the one object that all its nodes share. #}
{% macro query_rows(sql) %}
    {% set answers = graph.setdefault('casemix_answers_' ~ invocation_id, {}) %}
    {% if sql not in answers %}
        {% set table = run_query(casemix.with_fixtures(sql)) %}
        {% set names = table.column_names | map('lower') | list %}
        {% set rows = [] %}
        {% for row in table.rows %}
            {% do rows.append(dict(zip(names, row))) %}
        {% endfor %}
        {% do answers.update({sql: rows}) %}
    {% endif %}
    {{ return(answers[sql]) }}
{% endmacro %}


{# query_rows() about `relation`, which has no rows yet while dbt parses, or compiles before a build. #}
{% macro query_rows_if_built(relation, sql) %}
    {{ return(casemix.query_rows(sql) if casemix.is_built(relation) else []) }}
{% endmacro %}


{% macro any_row(relation, condition='true') %}
    {{ return(casemix.query_rows('select 1 as one from ' ~ relation ~ ' as probe where ' ~ condition ~ ' limit 1') | length > 0) }}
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


{# A seed or model of the package whose rows are needed even in a unit test, or under --empty. #}
{% macro lookup_table(name) %}
    {% if casemix.is_unit_test() and not model.depends_on.nodes | select('eq', 'model.casemix.' ~ name) | list %}
        {{ return(casemix.built_table(name)) }}
    {% endif %}
    {{ return(casemix.with_all_rows(ref('casemix', name))) }}
{% endmacro %}


{# A relation without the limit that --empty puts on it, for the tables that say what SQL to write. #}
{% macro with_all_rows(relation) %}
    {% set emptied = modules.re.fullmatch(
        '[(]select [*] from (.*) where false limit 0[)] ?\\w*|unnest[(]cast[(]null as (.*)\\[\\][)][)]', relation | string
    ) %}
    {{ return(emptied[1] or emptied[2] if emptied else relation) }}
{% endmacro %}


{% macro is_empty_build() %}
    {{ return(invocation_args_dict.get('empty') is true) }}
{% endmacro %}
