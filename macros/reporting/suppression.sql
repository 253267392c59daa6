{# docs/publishing.md gives the rules, and why they hold. #}


{# Zeros are hidden too: if they were shown, five hidden cells that sum to 5 would each be known. #}
{% macro is_large(observed='observed', encounters='encounters') -%}
    {%- set fewest = casemix.setting('suppress_below') if casemix.setting('suppress_below') > 1 else 0 -%}
    ({{ observed }} >= {{ fewest }} and {{ encounters }} - {{ observed }} >= {{ fewest }})
{%- endmacro %}


{# Whether a cell can be shown, given that the sum of the cells that share its `whole` columns is public.
   Small cells are hidden, as are those with a null `name`. So is one more, the first by `least_missed`, if
   together they are still small, or if their sum says that each is as large as a small cell can be. #}
{% macro can_show(whole, name, least_missed='encounters') -%}
    {%- set largest_small = casemix.setting('suppress_below') - 1 -%}
    {%- set fit = '(' ~ name ~ ' is not null and ' ~ casemix.is_large() ~ ')' -%}
    {%- set hidden = 'sum(case when ' ~ fit ~ ' then 0 else {} end) over (partition by ' ~ whole ~ ')' -%}
    {{ fit }} and (
        {{ hidden.format(1) }} = 0
        or (
            {{ casemix.is_large(hidden.format('observed'), hidden.format('encounters')) }}
            {%- if largest_small > 0 %}
            and {{ hidden.format(largest_small) }}
            not in ({{ hidden.format('observed') }}, {{ hidden.format('encounters - observed') }})
            {%- endif %}
        )
        or row_number() over (
            partition by {{ whole }} order by case when {{ fit }} then 0 else 1 end, {{ least_missed }}, {{ name }}
        ) > 1
    )
{%- endmacro %}


{# A count that is no part of the published sums but may overlap them: rounded, and null if small. #}
{% macro blurred(count) -%}
    {%- set step = [casemix.setting('suppress_below'), 1] | max -%}
    case
        when {{ count }} = 0 or {{ count }} >= {{ step }}
            then {{ casemix.cast_to('bigint', step ~ ' * floor(' ~ casemix.cast_to('double', count) ~ ' / ' ~ step ~ ' + 0.5)') }}
    end
{%- endmacro %}


{# The rows of one of the package's models that belong to the model which the report leads with. #}
{% macro of_lead_model(name) -%}
    select * from {{ ref('casemix', name) }}
    where model_name in (select model_name from {{ ref('casemix', 'int_casemix__model_totals') }} where is_lead)
{%- endmacro %}
