{# Each of `rows` with its `unit` in one spelling, `clean_unit`: K/cumm and 10³/µL are both 10*3/ul, "MM HG" is mmhg,
   and no unit is none. `aliases` maps other spellings to ones that can be read. #}
{% macro with_clean_units(rows, aliases={}) %}
    {%- set words = [
        ['cells?|[.]$', ''], ['micro|mc', 'u'], ['milli', 'm'], ['deci', 'd'], ['nano', 'n'], ['kilo', 'k'],
        ['lit(er|re)s?|ltr?$', 'l'], ['gram(me)?s?|gms?', 'g'], ['moles?|mols', 'mol'], ['pascals?', 'pa'],
    ] %}
    {%- set parts = [
        ['(cu[.]?|cubic|c)mm|mm[*^e]*3', 'ul'], ['100ml', 'dl'], ['^torr$|^mm/hg$', 'mmhg'], ['^([mu])m$', '$1mol/l'],
        ['percent|pct|vol%', '%'], ['g%$', 'g/dl'], ['per', '/'], ['[.·]([dmun]?l)-1$', '/$1'], ['%', 'percent'],
    ] %}
    {%- set counts = [
        ['^[x×*·]', ''], ['^[1#]/', '/'],
        ['^(k|th[a-z]*|tsd|1000)[.]?/', '10*3/'], ['^(giga|gpt|bil[a-z]*)/', '10*9/'],
        ['^(10([*^~ex×]+|exp)?|1?e)[+]?0?([2-9])/', '10*$3/'],
    ] %}
    with plain_units as (
        select
            *,
            case
                {%- for spelling, unit in aliases.items() %}
                when {{ casemix._plain_unit('unit') }} = {{ casemix._plain_unit(casemix.literal(spelling | string)) }}
                    then {{ casemix._plain_unit(casemix.literal(unit)) }}
                {%- endfor %}
                when not {{ casemix.is_missing('unit') }} then {{ casemix._plain_unit('unit') }}
            end as plain_unit
        from {{ rows }} as given
    ),

    unit_words as (select *, {{ casemix.rewritten('plain_unit', words) }} as in_symbols from plain_units),

    unit_parts as (select *, {{ casemix.rewritten('in_symbols', parts) }} as in_parts from unit_words)

    select *, coalesce(nullif({{ casemix.rewritten('in_parts', counts) }}, ''), 'none') as clean_unit from unit_parts
{% endmacro %}


{# In lower case and plain characters, without spaces, brackets or a remark such as {cells}. #}
{% macro _plain_unit(unit) %}
    {% set text = 'translate(lower(' ~ casemix.trimmed(unit) ~ "), '¹²³⁶⁹⁻µμ[]', '12369-uu()')" %}
    {{ return(casemix.replace_matches(text, '[{][^}]*[}]|[(]calc[)]|[(), \u00a0]')) }}
{% endmacro %}


{# Whether a `clean_unit` is made of nothing but the parts of units, and so says nothing of a patient. #}
{% macro looks_like_unit(clean_unit) %}
    {% set amount = '10[*][0-9]|[kdcmunpf]?(g|mol|eq|iu|u|kat|osm|pa|bar|l)|mmhg|cmh2o|psi|atm|ppm|percent|fraction|ratio|units?|ph|none' %}
    {{ return(casemix.matches(clean_unit, '^(' ~ amount ~ ')?(/([kdcmunpf]?(l|g|mol)|min|h|24h|hpf))*$')) }}
{% endmacro %}
