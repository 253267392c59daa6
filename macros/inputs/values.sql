{# How one column is read, as SQL in two steps: `given` is the supplied value, null where it says "missing",
   and `value` turns that (named `alias`) into the contract's type, null where it cannot (`can_fail`).
   `column` is an entry of the contract, and `supplied` one of columns_of(), or none. #}
{% macro reading(column, supplied, alias, value_map=none, label='') %}
    {% set kind = column.kind %}
    {% set type = {
        'yes_no': 'boolean', 'is_date': 'boolean', 'date': 'date', 'timestamp': 'timestamp',
        'number': 'double', 'age': 'double', 'result': 'double',
    }.get(kind, 'text') %}
    {% if not supplied %}
        {{ return({'given': casemix.cast_to(type, "''" if kind == 'verbatim' else 'null'), 'value': alias}) }}
    {% endif %}
    {% if kind == 'code' and supplied.type in ['integer', 'double'] %}
        {% do casemix.fail(
            label ~ ' is a number, so leading zeros are lost: 042 is AIDS and 42 is nothing. '
            ~ 'Load it again as text (for a seed, with column_types).'
        ) %}
    {% endif %}

    {% set text = casemix._as_text(supplied) %}
    {% if value_map %}
        {% set text = casemix.mapped_values(text, supplied.type, value_map, label) %}
    {% endif %}
    {% set is_typed = not value_map and {'integer': 'double', 'date': 'timestamp'}.get(supplied.type, supplied.type) == {'date': 'timestamp'}.get(type, type) %}

    {# Codes, tests and units are cleaned later, once for each distinct spelling. #}
    {% if kind in ['code', 'verbatim'] %}
        {{ return({'given': "coalesce(" ~ text ~ ", '')", 'value': alias}) }}
    {% elif kind == 'is_date' and supplied.type in ['date', 'timestamp'] %}
        {{ return({'given': casemix.literal(supplied.type == 'date'), 'value': alias}) }}
    {% elif kind == 'comparator' and supplied.type != 'text' %}
        {{ return(casemix.reading(column, none, alias)) }}
    {% elif is_typed and type == 'double' %}
        {{ return({'given': casemix.cast_to(type, supplied.sql), 'value': casemix._in_range(alias, column), 'can_fail': true}) }}
    {% elif is_typed and type != 'text' %}
        {{ return({'given': casemix.cast_to(type, supplied.sql), 'value': alias}) }}
    {% elif kind == 'id' %}
        {{ return({'given': casemix._unless_missing('trim(' ~ text ~ ')', kind), 'value': alias}) }}
    {% endif %}
    {{ return({
        'given': casemix._unless_missing('lower(trim(' ~ text ~ '))', kind),
        'value': casemix._parsed(alias, column),
        'can_fail': kind not in ['text', 'is_date', 'comparator'],
    }) }}
{% endmacro %}


{# reading() in one expression. #}
{% macro read_value(kind, supplied) %}
    {% set given = '(' ~ casemix.reading({'kind': kind}, supplied, 'given').given ~ ')' %}
    {{ return({'given': given, 'value': casemix.reading({'kind': kind}, supplied, given).value}) }}
{% endmacro %}


{# A whole number reads the same from an integer column and from a float one. #}
{% macro _as_text(supplied) %}
    {% set text = casemix.cast_to('text', supplied.sql) %}
    {{ return(casemix.replace_matches(text, '[.]0*$') if supplied.type == 'double' else text) }}
{% endmacro %}


{% macro missing_spellings() %}
    {{ return(['', '.', 'na', 'n/a', '#n/a', 'null', 'nan']) }}
{% endmacro %}


{% macro _unless_missing(text, kind) %}
    {% set spellings = casemix.missing_spellings() %}
    {% set is_missing = 'lower(' ~ text ~ ') in (' ~ casemix.literals(spellings) ~ ')' %}
    {% if kind == 'id' %}
        {% set is_missing = 'case when length(' ~ text ~ ') < 5 then ' ~ is_missing ~ ' end' %}
    {% elif kind == 'result' %}
        {% set is_missing = is_missing ~ ' or ' ~ casemix.matches(text, 'cancel|ha?emoly|clot|insufficient|^(qns|tnp|not done|not performed|pending)$') %}
    {% elif kind in ['choice', 'yes_no'] %}
        {% set is_missing = is_missing ~ ' or ' ~ text ~ " in ('unknown', 'unk', 'not stated')" %}
    {% endif %}
    {{ return('case when ' ~ is_missing ~ ' then null else ' ~ text ~ ' end') }}
{% endmacro %}


{# `text` is trimmed and in lower case. #}
{% macro _parsed(text, column) %}
    {%- if column.kind == 'text' -%}
        {{ text }}
    {%- elif column.kind == 'yes_no' -%}
        case when {{ text }} in ('1', 'true', 'y', 'yes', 't', '1.0') then true when {{ text }} in ('0', 'false', 'n', 'no', 'f', '0.0') then false end
    {%- elif column.kind == 'choice' -%}
        case
            {%- for choice, spellings in column.choices.items() %}
            when {{ text }} in ({{ casemix.literals([choice | lower] + spellings) }}) then '{{ choice }}'
            {%- endfor %}
        end
    {%- elif column.kind == 'is_date' -%}
        ({{ text }} not like '%:%')
    {%- elif column.kind in ['date', 'timestamp'] -%}
        {{ casemix.cast_to(column.kind, casemix.parse_timestamp(text)) }}
    {%- elif column.kind == 'comparator' -%}
        case
            {%- for sign in ['<=', '>=', '<', '>'] %}
            when {{ text }} like '{{ sign }}%' then '{{ sign }}'
            {%- endfor %}
        end
    {%- elif column.kind == 'result' -%}
        {{ casemix._in_range(casemix.parse_number(casemix.replace_matches(text, '^[<>]=? *')), column) }}
    {%- elif column.kind == 'age' -%}
        {#- Ages past a cap are written 90+, >=90 or >89. #}
        {%- set age = casemix.parse_number(casemix.replace_matches(text, '^>=? *| *[+]$')) %}
        {{- casemix._in_range('(' ~ age ~ ' + case when ' ~ casemix.matches(text, '^>[^=]') ~ ' then 1 else 0 end)', column) }}
    {%- else -%}
        {{ casemix._in_range(casemix.parse_number(text), column) }}
    {%- endif -%}
{% endmacro %}


{# Without a range of its own, this still keeps out NaN and infinity. #}
{% macro _in_range(number, column) %}
    {% set low, high = column.get('range', [-1e30, 1e30]) %}
    {{ return('case when ' ~ number ~ ' between ' ~ low ~ ' and ' ~ high ~ ' then ' ~ number ~ ' end') }}
{% endmacro %}


{% macro parse_number(text) %}
    {{ return(casemix.dialect_sql('try_number', text)) }}
{% endmacro %}


{% macro parse_timestamp(text) %}
    {% set is_iso = casemix.matches(text, '^[12][0-9]{3}-[0-9]{2}-[0-9]{2}([ t][0-9:.]+)?$') %}
    {{ return('case when ' ~ is_iso ~ ' then ' ~ casemix.dialect_sql('try_timestamp', 'upper(' ~ text ~ ')') ~ ' end') }}
{% endmacro %}
