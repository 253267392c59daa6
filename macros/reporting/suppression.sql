{# docs/publishing.md gives the rules, and why they hold. #}


{# Primary suppression: whether a cell has enough deaths and enough survivors to be shown.
   Zeros are hidden too. If they were shown, five hidden cells that sum to 5 would each be known to be 1. #}
{% macro is_large(observed='observed', encounters='encounters') -%}
    {%- set fewest = casemix.setting('suppress_below') if casemix.setting('suppress_below') > 1 else 0 -%}
    ({{ observed }} >= {{ fewest }} and {{ encounters }} - {{ observed }} >= {{ fewest }})
{%- endmacro %}


{# Whether a cell can be shown, when the total of the cells that share its `parent` columns is public.
   Small cells are hidden, and so are those with a null `name`. Subtraction then gives the sum of the hidden cells.
   Complementary suppression hides one more, the first in the order `hide_first`, if that sum is itself small,
   or is so high that each hidden cell must hold the largest small count. #}
{% macro can_show(parent, name, hide_first='encounters') -%}
    {%- set largest_small = casemix.setting('suppress_below') - 1 -%}
    {%- set is_safe %}({{ name }} is not null and {{ casemix.is_large() }}){% endset -%}
    {%- set hidden %}sum(case when {{ is_safe }} then 0 else {} end) over (partition by {{ parent }}){% endset -%}
    {{ is_safe }} and (
        {{ hidden.format(1) }} = 0
        or (
            {{ casemix.is_large(hidden.format('observed'), hidden.format('encounters')) }}
            {%- if largest_small > 0 %}
            and {{ hidden.format(largest_small) }}
            not in ({{ hidden.format('observed') }}, {{ hidden.format('encounters - observed') }})
            {%- endif %}
        )
        or row_number() over (
            partition by {{ parent }} order by case when {{ is_safe }} then 0 else 1 end, {{ hide_first }}, {{ name }}
        ) > 1
    )
{%- endmacro %}


{# A count rounded to a multiple of the threshold, or null if it is small. This is for counts that overlap the
   published cells, such as transfers: if they were exact, a subtraction could give a hidden cell away. #}
{% macro rounded_count(count) -%}
    {%- set step = [casemix.setting('suppress_below'), 1] | max -%}
    case
        when {{ count }} = 0 or {{ count }} >= {{ step }}
            then cast({{ step }} * floor({{ casemix.cast_to('double', count) }} / {{ step }} + 0.5) as {{ casemix.dialect().types.bigint }})
    end
{%- endmacro %}


{% macro rounded_ratio(ratio) %}{{ return('floor(' ~ ratio ~ ' * 100 + 0.5) / 100') }}{% endmacro %}


{# The rows of one of the package's models that belong to the model which the report leads with. #}
{% macro of_lead_model(name) -%}
    select * from {{ ref('casemix', name) }}
    where model_name in (select model_name from {{ ref('casemix', 'int_casemix__model_totals') }} where is_lead)
{%- endmacro %}
