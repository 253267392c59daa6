{# An expression of casemix_columns over `relation`, whose `columns` are those of columns_of(). Every column of a CSV
   file is text, so one that holds numbers is read as numbers wherever the expression calculates with it. #}
{% macro mapped_expression(sql, relation, columns) %}
    {# Odd places hold names and quoted text, and even ones what stands between them. #}
    {% set tokens = modules.re.split('(\'[^\']*\'|"[^"]*"|`[^`]*`|[^\\W0-9]\\w*)', sql | string) %}
    {% set pieces = [] %}
    {% for token in tokens %}
        {% set column = columns.get(casemix.column_key(token)) if loop.index0 is odd and token[0] != "'" else none %}
        {% set is_number = column and column.type == 'text'
            and casemix._is_operand(tokens[:loop.index0] | join, tokens[loop.index:] | join)
            and casemix._holds_numbers(relation, column, sql) %}
        {% do pieces.append(casemix.read_value('number', casemix.profiled_numbers(relation, dict(column, label=token))).value if is_number else token) %}
    {% endfor %}
    {{ return('(' ~ pieces | join ~ ')') }}
{% endmacro %}


{# Whether the name between two pieces of SQL is a bare column that is calculated with, or compared with a number. #}
{% macro _is_operand(before, after) %}
    {% set numeric_function = '(abs|ceil|ceiling|exp|floor|ln|log|power|round|sqrt|trunc)' %}
    {% if modules.re.search('([.]|::)\\s*$', before) or modules.re.match('\\s*([.([]|::)', after) %}
        {{ return(false) }}
    {% endif %}
    {{ return(
        modules.re.search('(?i)([-+*/%]|[0-9] *[<>]=?|\\b' ~ numeric_function ~ ' *[(])[\\s(]*$', before)
        or modules.re.match('(?i)\\s*([-+*/%]|([<>]=?|between) *[-.0-9])', after)
        or modules.re.search('(?i)\\b(coalesce|nullif) *[(]\\s*$', before) and modules.re.match('\\s*, *[-.0-9]+ *[)] *[-+*/%]', after)
    ) }}
{% endmacro %}


{# Eight digits may be a date, and 20240203 less 20240105 is not 98 days. #}
{% macro _holds_numbers(relation, column, sql) %}
    {% set found = casemix.profile_text(relation, column.sql, {'numbers': '^[-+]?([0-9]{1,7}|[0-9]*[.,][0-9]+)$'}) %}
    {% set others = found.filled - found.numbers %}
    {% if found.numbers >= others and 100 * others > found.filled %}
        {% do casemix.fail(
            'casemix_columns: the expression "' ~ sql ~ '" calculates with ' ~ column.sql ~ ', of whose values over 1% '
            ~ 'are not numbers. Correct them, or cast the column in the expression.'
        ) %}
    {% endif %}
    {{ return(found.numbers >= others) }}
{% endmacro %}


{# A query for each expression of casemix_columns, which fails if that expression does, by what to say then. #}
{% macro expression_probes() %}
    {% set probes = {} %}
    {% for table, entries in casemix.setting('columns').items() if table in casemix.contract() and casemix.input_relation(table) %}
        {% set relation = casemix.input_relation(table) %}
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
