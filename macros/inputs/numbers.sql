{# A text column of numbers, with the `decimal_mark` that it needs if any value has more than digits and a dot.
   4,2 and 4.2 speak for themselves. 1,234 does not, and goes by the rest of its column. #}
{% macro profiled_numbers(rows, column) %}
    {% set mark = casemix.setting('decimal_mark') %}
    {% do casemix.require_known([mark or '.'], ['.', ','], 'casemix_decimal_mark') %}
    {% if column.type != 'text' and not column.get('value_map') %}
        {{ return(column) }}
    {% endif %}

    {% set patterns = {'marked': '[0-9][' ~ casemix._group_marks() ~ '][0-9]|,[0-9]|[.][0-9]+[.]|−'} %}
    {% for name, own, other in [['dot', '[.]', ','], ['comma', ',', '[.]']] %}
        {% set decimal = '([0-9]*' ~ own ~ '([0-9]{1,2}|[0-9]{4,})|(0?|[0-9]{4,})' ~ own ~ '[0-9]{3})(e[-+]?[0-9]+)?' %}
        {% set grouped = '[0-9]{1,3}' ~ other ~ '[0-9]{3}((' ~ other ~ '[0-9]{3})+|(' ~ other ~ '[0-9]{3})*' ~ own ~ '[0-9]+)' %}
        {% do patterns.update({
            'decimal_' ~ name: '^[^0-9a-z.,]*(' ~ decimal ~ '|' ~ grouped ~ ')$',
            'open_' ~ name: '^[^0-9a-z.,]*[1-9][0-9]{0,2}' ~ own ~ '[0-9]{3}$',
        }) %}
    {% endfor %}
    {% set found = casemix.profile_text(rows, casemix.supplied_text(column), patterns) %}

    {# A stray slip of the finger does not unsettle a long column. #}
    {% set mark = mark or (',' if found.decimal_comma > 100 * found.decimal_dot else '.' if found.decimal_dot > 100 * found.decimal_comma) %}
    {% set open = found.open_comma + (found.open_dot if found.decimal_comma else 0) %}
    {% if open and not mark %}
        {% do casemix.fail(
            column.label ~ ': in ' ~ open ~ ' values, a comma or dot could mark decimals or thousands, as in 1,234. '
            ~ 'Set casemix_decimal_mark to "." or ",", whichever marks the decimals.'
        ) %}
    {% endif %}
    {{ return(dict(column, is_padded=found.padded, decimal_mark=(mark or '.') if found.marked or mark == ',' else none)) }}
{% endmacro %}


{% macro _group_marks() %}
    {{ return(" '\u2019\u00a0\u202f") }}
{% endmacro %}


{# The number in trimmed `text` of a profiled column, or null. Only whole groups of three are thousands. #}
{% macro parse_number(text, column) %}
    {% if column.get('decimal_mark') %}
        {% set marks = '[' ~ casemix._group_marks() ~ (',' if column.decimal_mark == '.' else '.') ~ ']' %}
        {% set is_grouped = casemix.matches(text, '^[-+−]?[1-9][0-9]{0,2}(' ~ marks ~ '[0-9]{3})+([' ~ column.decimal_mark ~ '][0-9]*)?$') %}
        {% set ungrouped = 'case when ' ~ is_grouped ~ ' then ' ~ casemix.replace_matches(text, marks) ~ ' else ' ~ text ~ ' end' %}
        {% set text = 'replace(replace(' ~ ungrouped ~ ", ',', '.'), '−', '-')" %}
    {% endif %}
    {{ return(casemix.dialect_sql('try_number', text)) }}
{% endmacro %}


{# A lab result, less any comparator. Most have none, and are spared the pattern. #}
{% macro parse_result(text, column) %}
    {% set bare = casemix.replace_matches(text, '^([<>]=?|[≤≥=]) *') %}
    {{ return('coalesce(' ~ casemix.parse_number(text, column) ~ ', ' ~ casemix.parse_number(bare, column) ~ ')') }}
{% endmacro %}


{% macro parse_comparator(text) -%}
    case
        {%- for spelling, sign in {'<=': '<=', '>=': '>=', '<': '<', '>': '>', '≤': '<=', '≥': '>='}.items() %}
        when {{ text }} like '{{ spelling }}%' then '{{ sign }}'
        {%- endfor %}
    end
{%- endmacro %}


{# Ages past a cap are written 90+, >=90 or >89, and an infant's <1. #}
{% macro parse_age(text, column) -%}
    case
        when {{ text }} in ('<1', '< 1') then 0
        else {{ casemix.parse_number(casemix.replace_matches(text, '^(>=?|≥) *| *[+]$'), column) }}
            + case when {{ casemix.matches(text, '^>[^=]') }} then 1 else 0 end
    end
{%- endmacro %}


{# Without a `range` in the contract's column, this still keeps out NaN and infinity. #}
{% macro in_range(number, column) %}
    {% set low, high = column.get('range', [-1e30, 1e30]) %}
    {{ return('case when ' ~ number ~ ' between ' ~ low ~ ' and ' ~ high ~ ' then ' ~ number ~ ' end') }}
{% endmacro %}
