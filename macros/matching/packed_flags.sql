{# Any number of yes/no columns, packed 62 to a number, so that a `group by` needs one aggregate for them and not 62.
   No other file knows of the bits. `names` lists the flags, in the same order for each macro. #}

{# As aggregates: for each flag, whether `name` is its name in any row of the group. #}
{% macro pack_flags(names, name) %}
    {%- for batch in names | batch(62) %}
    {%- set bit %}case ({{ name }}) {%- for one in batch %} when {{ casemix.literal(one) }} then {{ 2 ** loop.index0 }}{% endfor %} else 0 end{% endset %}
    {{ casemix.dialect_sql('bit_or', casemix.cast_to('bigint', bit)) }} as casemix_flags_{{ loop.index }},
    {%- endfor %}
{% endmacro %}


{# As aggregates of packed rows: the flags that any row of the group has. #}
{% macro merge_flags(names) %}
    {%- for _ in names | batch(62) %}
    {{ casemix.dialect_sql('bit_or', 'casemix_flags_' ~ loop.index) }} as casemix_flags_{{ loop.index }},
    {%- endfor %}
{% endmacro %}


{# The packed flags of a row that was left-joined: none set if there was no row, and null unless it `is_known`. #}
{% macro known_flags(names, is_known) %}
    {%- for _ in names | batch(62) %}
    case when {{ is_known }} then coalesce(casemix_flags_{{ loop.index }}, 0) end as casemix_flags_{{ loop.index }},
    {%- endfor %}
{% endmacro %}


{# One flag, as 1 or 0. #}
{% macro unpack_flag(names, name) -%}
    {%- set place = names.index(name) -%}
    cast({{ casemix.dialect_sql('bit_and', 'casemix_flags_' ~ (place // 62 + 1), 2 ** (place % 62)) }} <> 0 as integer)
{%- endmacro %}
