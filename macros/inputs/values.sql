{# How one column is read, as SQL in two steps: `given` is the supplied value, null where it says "missing",
   and `value` turns that (named `alias`) into the contract's type, null where it cannot (`can_fail`).
   `column` is an entry of the contract, and `supplied` a column of profiled(), or none. #}
{% macro reading(column, supplied, alias, label='') %}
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

    {% set text = casemix.supplied_text(supplied) %}
    {% set is_typed = not supplied.get('value_map')
        and {'integer': 'double', 'date': 'timestamp'}.get(supplied.type, supplied.type) == {'date': 'timestamp'}.get(type, type) %}

    {# Codes, tests and units are cleaned later, once for each distinct spelling. #}
    {% if kind in ['code', 'verbatim'] %}
        {{ return({'given': "coalesce(" ~ text ~ ", '')", 'value': alias}) }}
    {% elif kind == 'is_date' and supplied.type in ['date', 'timestamp'] %}
        {{ return({'given': casemix.literal(supplied.type == 'date'), 'value': alias}) }}
    {% elif kind == 'comparator' and supplied.type != 'text' %}
        {{ return(casemix.reading(column, none, alias)) }}
    {% elif is_typed and type == 'double' and (supplied.type == 'double' or 'range' in column) %}
        {{ return({'given': casemix.cast_to(type, supplied.sql), 'value': casemix.in_range(alias, column), 'can_fail': true}) }}
    {% elif is_typed and supplied.get('is_zoned') %}
        {{ return({'given': casemix.dialect_sql('to_utc', supplied.sql), 'value': casemix.local_moment(alias, 0, type)}) }}
    {% elif is_typed and type != 'text' %}
        {{ return({'given': casemix.cast_to(type, supplied.sql), 'value': alias}) }}
    {% elif supplied.get('is_tidy') or kind == 'id' and supplied.type == 'integer' and not supplied.get('value_map') %}
        {{ return({'given': text, 'value': alias}) }}
    {% elif kind == 'id' %}
        {{ return({'given': casemix.trimmed(text), 'value': casemix._parsed_id(alias)}) }}
    {% endif %}
    {% set text = casemix.trimmed(text) if supplied.get('is_padded', true) else text %}
    {% set given = casemix._unless_missing('lower(' ~ text ~ ')', column) %}
    {{ return({
        'given': casemix.iso_spelling(given, supplied) if 'rewrites' in supplied else given,
        'value': casemix._parsed(alias, column, supplied),
        'can_fail': kind not in ['text', 'is_date', 'comparator'],
    }) }}
{% endmacro %}


{# reading() in one expression. #}
{% macro read_value(kind, supplied) %}
    {% set given = '(' ~ casemix.reading({'kind': kind}, supplied, 'given').given ~ ')' %}
    {{ return({'given': given, 'value': casemix.reading({'kind': kind}, supplied, given).value}) }}
{% endmacro %}


{# A whole number reads the same from an integer column and a float one, and an instant in any session's zone. #}
{% macro supplied_text(supplied) %}
    {% set text = casemix.cast_to('text', supplied.sql) %}
    {% if supplied.type == 'double' %}
        {% set text = casemix.replace_matches(text, '[.]0*$') %}
    {% elif supplied.get('is_zoned') %}
        {% set text = casemix.cast_to('text', casemix.dialect_sql('to_utc', supplied.sql)) ~ " || 'Z'" %}
    {% endif %}
    {{ return(casemix.mapped_values(text, supplied.type, supplied.value_map, supplied.label) if supplied.get('value_map') else text) }}
{% endmacro %}


{% macro trimmed(text) %}
    {{ return(casemix.dialect_sql('trim', text)) }}
{% endmacro %}


{% macro missing_spellings() %}
    {{ return(['', '.', 'na', 'n/a', '#n/a', '<na>', 'null', '\\n', 'nan']) }}
{% endmacro %}


{% macro is_missing(text) %}
    {{ return('lower(' ~ casemix.trimmed(text) ~ ') in (' ~ casemix.literals(casemix.missing_spellings()) ~ ')') }}
{% endmacro %}


{% macro _unless_missing(text, column) %}
    {% set kind = column.kind %}
    {# Beside a Y, a dash may as well mean no. #}
    {% set dashes = ['-', '--', '---', '–', '—'] if kind not in ['yes_no', 'text'] else [] %}
    {% set spellings = casemix.missing_spellings() + dashes + column.get('missing', []) + (
        ['unknown', 'unk', 'not stated'] | reject('in', column.get('choices', {}).values() | sum(start=[])) | list
        if kind in ['choice', 'yes_no']
        else ['nat'] if kind in ['date', 'timestamp', 'is_date']
        else []
    ) %}
    {% set is_missing = text ~ ' in (' ~ casemix.literals(spellings) ~ ')' %}
    {% if kind == 'result' %}
        {% set is_missing = is_missing ~ ' or ' ~ casemix.matches(text, 'cancel|ha?emoly|clot|insufficient|^(qns|tnp|not done|not performed|pending)$') %}
    {% endif %}
    {{ return('case when ' ~ is_missing ~ ' then null else ' ~ text ~ ' end') }}
{% endmacro %}


{# pandas saves 123 as 123.0 in a column that has a gap. #}
{% macro _parsed_id(text) -%}
    case
        when length({{ text }}) < 5 and lower({{ text }}) in ({{ casemix.literals(casemix.missing_spellings()) }}) then null
        when {{ text }} like '%.0' then {{ casemix.replace_matches(text, '^(-?[0-9]+)[.]0$', '$1') }}
        else {{ text }}
    end
{%- endmacro %}


{# `text` is trimmed and in lower case. #}
{% macro _parsed(text, column, supplied) %}
    {%- if column.kind == 'text' -%}
        {{ text }}
    {%- elif column.kind == 'yes_no' -%}
        case
            when {{ text }} in ('1', 'true', 'y', 'yes', 't', '1.0', '1,0', '1.00', '1,00') then true
            when {{ text }} in ('0', 'false', 'n', 'no', 'f', '0.0', '0,0', '0.00', '0,00') then false
        end
    {%- elif column.kind == 'choice' -%}
        case
            {%- for choice, spellings in supplied.get('choices', column.choices).items() %}
            when {{ text }} in ({{ casemix.literals([choice | lower] + spellings) }}) then '{{ choice }}'
            {%- endfor %}
        end
    {%- elif column.kind == 'is_date' -%}
        ({{ text }} not like '%:%')
    {%- elif column.kind in ['date', 'timestamp'] -%}
        {{ casemix.parse_moment(text, supplied, column.kind) }}
    {%- elif column.kind == 'comparator' -%}
        {{ casemix.parse_comparator(text) }}
    {%- else -%}
        {%- set parse = {'result': casemix.parse_result, 'age': casemix.parse_age, 'number': casemix.parse_number}[column.kind] %}
        {{- casemix.in_range(parse(text, supplied), column) }}
    {%- endif -%}
{% endmacro %}
