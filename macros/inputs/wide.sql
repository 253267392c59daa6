{# The entries of a list or a range such as dx01...dx40, or none if `entry` is neither. #}
{% macro wide_entries(table, entry) %}
    {% if entry is sequence and entry is not string and entry is not mapping %}
        {% set entries = [] %}
        {% for one in entry %}
            {% do entries.extend(casemix.wide_entries(table, one) or [one]) %}
        {% endfor %}
        {{ return(entries) }}
    {% elif entry is not string or '...' not in entry %}
        {{ return(none) }}
    {% endif %}

    {% set ends = modules.re.fullmatch('(.*?)([0-9]+)(.*?) *[.]{3} *\\1([0-9]+)\\3', entry) %}
    {% if not ends or not 0 < ends[4] | int - ends[2] | int < 1000 %}
        {% do casemix.fail(
            'casemix_columns: ' ~ table ~ ': "' ~ entry ~ '" is not a range. Its ends differ in one rising number, as in dx01...dx40.'
        ) %}
    {% endif %}
    {% set entries = [] %}
    {% for number in range(ends[2] | int, ends[4] | int + 1) %}
        {% do entries.append(ends[1] ~ (number | string).zfill(ends[2] | length) ~ ends[3]) %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}


{# A source with lists of columns as one with a row for each code that is filled in. #}
{% macro unpivoted(table, source, renames) %}
    {% set codes = source.columns.get('code') %}
    {% for name, column in source.columns.items() if column is not mapping %}
        {% if codes is none or codes is mapping or column | length != codes | length %}
            {% do casemix.fail(
                'casemix_columns: ' ~ table ~ ': ' ~ name ~ ' lists ' ~ column | length ~ ' columns. Only diagnoses and '
                ~ 'procedures may be wide, and each list needs as many columns as code has. Write null for one that is missing.'
            ) %}
        {% endif %}
    {% endfor %}

    {% set columns = dict(source.columns) %}
    {% set principal = columns.get('is_principal') if 'is_principal' in renames else codes[0] %}
    {% if principal and principal in codes %}
        {% set flags = [] %}
        {% for code in codes %}
            {% do flags.append({'sql': casemix.literal(code == principal), 'type': 'boolean'}) %}
        {% endfor %}
        {% do columns.update(is_principal=flags) %}
    {% endif %}

    {% set stacks, types = {}, {} %}
    {% for name, column in columns.items() %}
        {% set stack = casemix._stacked([column] * codes | length if column is mapping else column, source['from'], name) %}
        {% do stacks.update({name: stack.sql}) %}
        {% do types.update({name: stack.type}) %}
    {% endfor %}
    {% set rows -%}
    (
        {%- for code in stacks.code %}
        {%- set position = loop.index0 %}
        select {%- for name, stack in stacks.items() %} {{ stack[position] }} as {{ name }}{{ ',' if not loop.last }}{% endfor %}
        from {{ source['from'] }} as supplied
        where not {{ casemix.is_missing(casemix.cast_to('text', code)) }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    )
    {%- endset %}
    {{ return(casemix.subquery_source(rows, types)) }}
{% endmacro %}


{# Columns that are to become one: their `sql`, all of one `type`. A loader guesses any type for an empty column,
   so that one has no say. But a number among the codes has lost its zeros, and must be refused as any would be. #}
{% macro _stacked(columns, relation, name) %}
    {% set types = columns | select | map(attribute='type') | unique | list %}
    {% if types | length == 1 and none not in columns and not columns | selectattr('is_zoned') | list %}
        {{ return({'sql': columns | map(attribute='sql') | list, 'type': types[0]}) }}
    {% endif %}
    {% set stack = {'sql': [], 'type': 'text'} %}
    {% for column in columns %}
        {% do stack.sql.append(casemix.supplied_text(column or {'sql': 'null'})) %}
        {% if name == 'code' and column and column.type != 'text' and casemix.any_row(relation, column.sql ~ ' is not null') %}
            {% do stack.update(type=column.type) %}
        {% endif %}
    {% endfor %}
    {{ return(stack) }}
{% endmacro %}
