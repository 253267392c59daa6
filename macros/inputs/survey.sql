{# An input_source() in which each column has what its values say of how to read it. Only text is looked at.
   The SQL that reads a column then holds just the steps that it needs, and what is ambiguous stops the build. #}
{% macro surveyed(table, source, uses_vars=true) %}
    {% if not source %}
        {{ return(none) }}
    {% endif %}
    {% set value_maps = (casemix.setting('values').get(table) or {}) if uses_vars else {} %}
    {% set columns = dict(source.columns) %}
    {% do casemix.require_known(value_maps, columns, 'casemix_values: ' ~ table) %}
    {% set moments = {} %}
    {% for name, entry in casemix.contract()[table].columns.items() if name in columns %}
        {% set column = dict(columns[name], label=table ~ '.' ~ name, value_map=value_maps.get(name)) %}
        {% if entry.kind in ['date', 'timestamp'] %}
            {% do moments.update({name: column}) %}
        {% elif entry.kind in ['number', 'age', 'result'] %}
            {% set column = casemix.surveyed_numbers(source['from'], column) %}
        {% elif entry.kind == 'id' and column.type == 'text' %}
            {% do casemix._require_whole_ids(source['from'], column) %}
        {% endif %}
        {% do columns.update({name: column}) %}
    {% endfor %}
    {% do columns.update(casemix.surveyed_dates(table, source['from'], moments)) %}
    {{ return(dict(source, columns=columns)) }}
{% endmacro %}


{# In how many of `rows` the expression `text` is `filled`, is `padded`, and matches each of `patterns`; and any
   other `aggregates` of its `spelling`. Each distinct spelling is tested once, trimmed and in lower case. #}
{% macro survey(rows, text, patterns, aggregates={}) %}
    {% set conditions = {
        'filled': 'spelling not in (' ~ casemix.literals(casemix.missing_spellings()) ~ ')',
        'padded': 'lower(given) <> spelling',
    } %}
    {% for name, pattern in patterns.items() %}
        {% do conditions.update({name: casemix.matches('spelling', pattern) ~ ' and ' ~ conditions.filled}) %}
    {% endfor %}
    {% set query %}
        select
            {%- for name, aggregate in aggregates.items() %}
            {{ aggregate }} as {{ name }},
            {%- endfor %}
            {%- for name, condition in conditions.items() %}
            sum(case when {{ condition }} then row_count end) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (
            select given, lower({{ casemix.trimmed('given') }}) as spelling, count(*) as row_count
            from (select {{ text }} as given from {{ rows }} as supplied) as texts
            group by given
        ) as spellings
    {% endset %}
    {{ return(dict(zip(aggregates | list + conditions | list, run_query(query).rows[0] | map('int')))) }}
{% endmacro %}


{% macro _require_whole_ids(rows, column) %}
    {% set suspect = 'case when ' ~ column.sql ~ " like '%+%' then " ~ casemix.supplied_text(column) ~ ' end' %}
    {% set rounded = casemix.survey(rows, suspect, {'rounded': '^[0-9]([.,][0-9]+)?e[+][0-9]+$'}).rounded %}
    {% if rounded %}
        {% do casemix.fail(
            column.label ~ ': ' ~ rounded ~ ' values look like 1.23E+11, so a spreadsheet has rounded their digits away. '
            ~ 'Export the file again, with that column as text.'
        ) %}
    {% endif %}
{% endmacro %}
