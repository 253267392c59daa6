{# Each warehouse has one file here, which lists where its SQL differs from PostgreSQL's. A build asks thousands of
   times, and dispatch is slow, so the answer is kept as in query_rows(). #}
{% macro dialect() %}
    {% set key = 'casemix_dialect_' ~ invocation_id %}
    {% if key not in graph %}
        {% do graph.update({key: adapter.dispatch('dialect', 'casemix')()}) %}
    {% endif %}
    {{ return(graph[key]) }}
{% endmacro %}


{# One of the dialect's expressions, such as casemix.dialect_sql('days_between', 'admitted_at', 'discharged_at'). #}
{% macro dialect_sql(name) %}
    {{ return(casemix.dialect()[name].format(*varargs)) }}
{% endmacro %}


{% macro cast_to(kind, expression) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ casemix.dialect().types[kind] ~ ')') }}
{% endmacro %}


{% macro literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% elif value is number %}
        {{ return(value | string | lower) }}
    {% elif "'" not in value | string and '\\' not in value | string %}
        {{ return("'" ~ value ~ "'") }}
    {% elif casemix.dialect().backslash_escapes %}
        {{ return("'" ~ value | replace('\\', '\\\\') | replace("'", "\\'") ~ "'") }}
    {% endif %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}


{% macro literals(values) %}
    {% set items = [] %}
    {% for value in values %}
        {% do items.append(casemix.literal(value)) %}
    {% endfor %}
    {{ return(items | join(', ') or 'null') }}
{% endmacro %}


{% macro quote(name) %}
    {% set mark = casemix.dialect().quote_mark %}
    {{ return(mark ~ name | replace(mark, mark * 2) ~ mark) }}
{% endmacro %}


{# A column that we make under a name of the user's. A plain name answers to its unquoted spelling too. #}
{% macro identifier(name) %}
    {% if modules.re.fullmatch('[A-Za-z_][A-Za-z0-9_]*', name) %}
        {% set name = name | upper if casemix.dialect().upper_case_names else name | lower %}
    {% endif %}
    {{ return(casemix.quote(name)) }}
{% endmacro %}


{# Patterns keep to what every engine reads alike: classes such as [0-9], and no backslash. #}
{% macro matches(text, pattern) %}
    {{ return(casemix.dialect_sql('matches', text, casemix.literal(pattern))) }}
{% endmacro %}


{# Replaces every match. `replacement` names groups as $1, $2. #}
{% macro replace_matches(text, pattern, replacement='') %}
    {% set replacement = replacement | replace('$', casemix.dialect().group_mark) %}
    {{ return(casemix.dialect_sql('replace_matches', text, casemix.literal(pattern), casemix.literal(replacement))) }}
{% endmacro %}


{# replace_matches() with each [pattern, replacement] in turn. #}
{% macro rewritten(text, rewrites) %}
    {% set result = namespace(sql=text) %}
    {% for pattern, replacement in rewrites %}
        {% set result.sql = casemix.replace_matches(result.sql, pattern, replacement) %}
    {% endfor %}
    {{ return(result.sql) }}
{% endmacro %}


{# How to materialize a view whose SQL is long. #}
{% macro long_view() %}
    {{ return('view' if casemix.dialect().holds_long_views else 'table') }}
{% endmacro %}


{# How to materialize what is not worth a copy. Where a rebuilt table takes the views on it down, it must be a table:
   the user's rebuild of an input would otherwise drop our outputs before the gate has checked it. #}
{% macro view_where_safe() %}
    {{ return(casemix.long_view() if casemix.dialect().views_survive_rebuilds else 'table') }}
{% endmacro %}


{% macro gather_statistics() %}
    {% set is_table = model.config.materialized in ['table', 'seed'] %}
    {{ return(casemix.dialect_sql('gather_statistics', this) if is_table else '') }}
{% endmacro %}


{# The first day of a date's year, quarter or month, as the column `grain` says. It is null for any other grain. #}
{% macro start_of_period(grain, date) -%}
    case {{ grain }}
        {%- for name in ['year', 'quarter', 'month'] %}
        when '{{ name }}' then {{ casemix.dialect_sql('period_start', name, date) }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro date_as_number(date) -%}
    (extract(year from {{ date }}) * 10000 + extract(month from {{ date }}) * 100 + extract(day from {{ date }}))
{%- endmacro %}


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


{# A subquery with these columns of text, and no rows. #}
{% macro empty_table(columns) %}
    {{ return('(' ~ casemix.constant_rows(dict.fromkeys(columns, 'text')) ~ ')') }}
{% endmacro %}
