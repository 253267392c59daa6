{# How each part of a unit is spelled, in the order of applying: [pattern, replacement]. The text is in lower case. #}
{% macro _unit_rewrites() %}
    {{ return([
        ['[{][^}]*[}]|[(]calc[)]|[(), \u00a0]|cells?', ''],
        ['²', '2'], ['³', '3'], ['⁶', '6'], ['⁹', '9'],
        ['[µμ]|micro|mc', 'u'], ['milli', 'm'], ['deci', 'd'], ['nano', 'n'], ['kilo', 'k'],
        ['lit(er|re)s?|ltr?$', 'l'], ['gram(me)?s?|gms?', 'g'], ['moles?|mols', 'mol'], ['pascals?', 'pa'],
        ['(cu[.]?|cubic|c)mm|mm[*^e]*3', 'ul'], ['100ml', 'dl'], ['^torr$|^mm/hg$', 'mmhg'],
        ['percent|pct|vol%', '%'], ['per', '/'], ['[.·]([dmun]?l)(-1|⁻¹)$', '/$1'],
        ['g%$', 'g/dl'], ['^([mu])m$', '$1mol/l'], ['%', 'percent'],
        ['^[x×*·]', ''], ['^[1#]/', '/'],
        ['^(k|th|thou|thous|thousands?|tsd|1000)[.]?/', '10*3/'],
        ['^(10([*^~e]+|exp)?|1?e)[+]?0?([2-9])/', '10*$3/'],
    ]) }}
{% endmacro %}


{# A unit in one spelling: K/cumm and 10³/µL are both 10*3/ul, "MM HG" is mmhg, and no unit is none. #}
{% macro clean_unit(unit) -%}
    {%- set text = namespace(sql='replace(replace(lower(' ~ casemix.trimmed(unit) ~ "), '[', ''), ']', '')") %}
    {%- for pattern, replacement in casemix._unit_rewrites() %}
        {%- set text.sql = casemix.replace_matches(text.sql, pattern, replacement) %}
    {%- endfor -%}
    case when {{ casemix.is_missing(unit) }} then 'none' else coalesce(nullif({{ text.sql }}, ''), 'none') end
{%- endmacro %}


{# Whether a clean_unit() is made of nothing but the parts of units, and so says nothing of a patient. #}
{% macro looks_like_unit(clean_unit) %}
    {% set amount = '10[*][0-9]|[kdcmunpf]?(g|mol|eq|iu|u|kat|osm|pa|bar|l)|mmhg|cmh2o|psi|atm|ppm|percent|fraction|ratio|units?|ph|none' %}
    {{ return(casemix.matches(clean_unit, '^(' ~ amount ~ ')?(/([kdcmunpf]?(l|g|mol)|min|h|24h|hpf))*$')) }}
{% endmacro %}
