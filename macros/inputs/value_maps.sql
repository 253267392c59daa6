{# `text` in the contract's spellings, by one map of casemix_values. The key "*" takes every other value that is
   not missing, and the key null every missing one. A key in quotes wins over one that YAML has converted. #}
{% macro mapped_values(text, type, value_map, label) -%}
    {%- do casemix.require_kind(value_map, {}, 'casemix_values: ' ~ label) %}
    {%- set clean = 'lower(' ~ casemix.trimmed(text) ~ ')' %}
    {%- set missing = casemix.literals(casemix.missing_spellings()) %}
    {%- set keys = value_map | select('string') | reject('eq', '*') | list + value_map | reject('string') | reject('none') | list -%}
    case
        {%- for key in keys %}
        when {{ clean }} in ({{ casemix.literals(casemix._key_spellings(key, type)) }}) then {{ casemix._mapped_to(value_map[key]) }}
        {%- endfor %}
        when coalesce({{ clean }}, '') in ({{ missing }}) then {{ casemix._mapped_to(value_map[none]) if none in value_map else text }}
        else {{ casemix._mapped_to(value_map['*']) if '*' in value_map else text }}
    end
{%- endmacro %}


{% macro _mapped_to(value) %}
    {{ return(casemix.literal(value if value is none else value | string)) }}
{% endmacro %}


{# Everything that a key may have been written as. YAML reads No as false, 01 as 1, and 010, in octal, as 8. #}
{% macro _key_spellings(key, type) %}
    {% if key is boolean %}
        {{ return(['true', 'yes', 'on'] if key else ['false', 'no', 'off']) }}
    {% elif key is integer and key >= 0 %}
        {{ return(casemix._decimal_spellings(key) + casemix._octal_spellings(key)) }}
    {% elif key is float %}
        {{ return([key | string, key ~ '0', key ~ '00', '%.15g' | format(key)]) }}
    {% endif %}
    {% set text = key | string | trim | lower %}
    {# A column of numbers has lost the zeros that the key may have. #}
    {{ return([text | int | string if type in ['integer', 'double'] and text.isdecimal() else text]) }}
{% endmacro %}


{% macro _decimal_spellings(number) %}
    {{ return([number | string, number ~ '.0'] + casemix._with_leading_zeros(number | string)) }}
{% endmacro %}


{% macro _octal_spellings(number) %}
    {{ return(casemix._with_leading_zeros('%o' | format(number)) if number >= 8 else []) }}
{% endmacro %}


{% macro _with_leading_zeros(digits) %}
    {% set spellings = [] %}
    {% for zeros in range(1, 10) %}
        {% do spellings.append('0' * zeros ~ digits) %}
    {% endfor %}
    {{ return(spellings) }}
{% endmacro %}


{# The key 8 may have been written 8 or 010. Where the data hold both, only the user can say which. #}
{% macro check_value_maps(table, source) %}
    {% for name, value_map in (casemix.setting('values').get(table) or {}).items() if source.columns[name].type == 'text' %}
        {% set keys = value_map | select('integer') | select('ge', 8) | list %}
        {% set spellings = [] %}
        {% for key in keys %}
            {% do spellings.extend(casemix._key_spellings(key, 'text')) %}
        {% endfor %}
        {% set value = 'trim(' ~ casemix.cast_to('text', source.columns[name].sql) ~ ')' %}
        {% set query = 'select distinct ' ~ value ~ ' as spelling from ' ~ source['from'] ~ ' as supplied where ' ~ value ~ ' in (' ~ casemix.literals(spellings) ~ ')' %}
        {% set found = casemix.query_rows_if_built(source['from'], query) | map(attribute='spelling') | reject('in', value_map) | list if keys else [] %}
        {% for key in keys if found | select('in', casemix._decimal_spellings(key)) | list and found | select('in', casemix._octal_spellings(key)) | list %}
            {% do casemix.fail(
                'casemix_values: ' ~ table ~ '.' ~ name ~ ': YAML reads both ' ~ key ~ ' and ' ~ casemix._octal_spellings(key)[0]
                ~ ' as the same number, and the data hold both. Put the keys of this map in quotes.'
            ) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
