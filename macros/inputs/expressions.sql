{# An expression of casemix_columns over `relation`, whose `columns` are those of columns_of(). Every column of a CSV
   file is text, so one that holds numbers is read as numbers wherever the expression calculates with it. #}
{% macro mapped_expression(sql, relation, columns) %}
    {% set before = '(?i)([-+*/%]|[0-9] *[<>]=?|\\b(abs|ceil|ceiling|exp|floor|ln|log|power|round|sqrt|trunc) *[(])[\\s(]*$' %}
    {% set after = '(?i)\\s*([-+*/%]|([<>]=?|between) *[-.0-9]|, *[-.0-9]+ *[)] *[-+*/%<>])' %}
    {# Odd places hold names and quoted text, and even ones what stands between them. #}
    {% set tokens = modules.re.split('(\'[^\']*\'|"[^"]*"|`[^`]*`|[^\\W0-9]\\w*)', sql | string) %}
    {% set pieces = [] %}
    {% for token in tokens %}
        {% set column = columns.get(casemix.column_key(token)) if loop.index0 is odd and token[0] != "'" else none %}
        {% set is_operand = modules.re.search(before, tokens[:loop.index0] | join) or modules.re.match(after, tokens[loop.index:] | join) %}
        {% if column and column.type == 'text' and is_operand and casemix._holds_numbers(relation, column) %}
            {% do pieces.append(casemix.read_value('number', casemix.surveyed_numbers(relation, dict(column, label=token))).value) %}
        {% else %}
            {% do pieces.append(token) %}
        {% endif %}
    {% endfor %}
    {{ return('(' ~ pieces | join ~ ')') }}
{% endmacro %}


{% macro _holds_numbers(relation, column) %}
    {% set found = casemix.survey(relation, column.sql, {'numbers': '^[-+]?[0-9]*[.,]?[0-9]+$'}) %}
    {{ return(2 * found.numbers >= found.filled) }}
{% endmacro %}


{# A query for each expression of casemix_columns, which fails if that expression does, by what to say then. #}
{% macro expression_probes() %}
    {% set probes = {} %}
    {% for table, entries in casemix.setting('columns').items() if table in casemix.contract() and casemix.setting(table) %}
        {% set relation = casemix.setting(table) %}
        {% for name, entry in (entries or {}).items() %}
            {% for one in casemix.wide_entries(table, entry) or [entry] if one is mapping and 'sql' in one %}
                {% set sql = casemix.mapped_expression(one.sql, relation, casemix.columns_of(relation)) %}
                {% set message = 'casemix_columns: ' ~ table ~ ': ' ~ name ~ ': the expression "' ~ one.sql ~ '" fails.' %}
                {% do probes.update({message: 'select count(' ~ sql ~ ') as n from ' ~ relation ~ ' as supplied'}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(probes) }}
{% endmacro %}
