{# How a code of each system is written. One that does not fit is unreadable: without their marks, the range C00-C97
   would read as a cancer, and 42.0, which has lost the zero of 042.0, as 420. #}
{% macro code_shapes() %}
    {# The NHS marks an asterisk or dagger code in the sixth place, as in F023-A. #}
    {% set icd10 = '^[A-Z][0-9A][0-9A-Z][.]?([0-9A-Z]{0,4}|[0-9X]-[AD])$' %}
    {{ return({
        'diagnoses': {
            'icd10cm': icd10, 'icd10ca': icd10, 'icd10': icd10,
            'icd9cm': '^([0-9V][0-9]{2}[.]?[0-9]{0,2}|E[0-9]{3}[.]?[0-9]?)$',
        },
        'procedures': {
            'cci': '^[0-9][-.]?[A-Z]{2}[-.]?[0-9]{2}([-.^]*[A-Z]([-.^]*[0-9A-Z]){0,4})?$',
            'icd10pcs': '^([0-9A-Z][.]?){7}$',
            'icd9cm': '^[0-9]{2}[.]?[0-9]{0,2}$',
            'cpt': '^[0-9A-Z][0-9]{3}[0-9A-Z]$',
        },
    }) }}
{% endmacro %}


{# A code without its marks: " i50.9*" is I509. #}
{% macro clean_code(code) %}
    {{ return(casemix.replace_matches(casemix.spaced_codes(code), '[-.^]')) }}
{% endmacro %}


{% macro clean_code_system(code_system) %}
    {{ return(casemix.replace_matches('lower(' ~ code_system ~ ')', '[^a-z0-9]')) }}
{% endmacro %}


{# A cell of codes in upper case, with one space for whatever stands between them: G20†F02.3* is "G20 F02.3". #}
{% macro spaced_codes(cell) %}
    {% set text = namespace(sql='upper(' ~ cell ~ ')') %}
    {# These have no spelling in a pattern that every engine reads alike. #}
    {% for character in ['chr(9)', 'chr(10)', 'chr(13)', "'['", "']'"] %}
        {% set text.sql = 'replace(' ~ text.sql ~ ', ' ~ character ~ ", ' ')" %}
    {% endfor %}
    {{ return('trim(' ~ casemix.replace_matches(text.sql, '[,;|/&+*†‡"\'(){} \u00a0]+', ' ') ~ ')') }}
{% endmacro %}


{# Whether a row's code is blank, or what a fixed-width export fills an unused place with. In ICD-9, 9999 is real. #}
{% macro is_missing_code() -%}
    {%- set code = casemix.spaced_codes('code') -%}
    (
        {{ casemix.is_missing('code') }}
        or {{ casemix.matches(code, '^([-–—._0 ]*|9{5,}|-[0-9]|-9+|XXX+|ZZZ+|NONE|NIL)$') }}
        or ({{ casemix.matches(code, '^9+([.]9*)?$') }} and code_system like '%10%')
    )
{%- endmacro %}
