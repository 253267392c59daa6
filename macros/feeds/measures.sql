{# A measure is a weighted mean over a facility's stays in a month, taken apart `among` deaths and survivors.
   Its rows hold sums, so that months can be pooled: stays, weight, squares (of the weights), total (of weight times
   value) and effect. effect / weight is how far the ratio could move if the value fell by 1. #}


{# Stands for the date of an undated stay, and the start of all time, so that every join is on plain equality. #}
{% macro no_date() %}{{ return("cast('1900-01-01' as date)") }}{% endmacro %}


{# The sums of each measure, in one pass over `stays`, which has the columns of int_casemix__feed_stays.
   `measures` gives the column of each one's value, which is null where it does not apply. #}
{% macro summed_measures(stays, measures, weight='weight') %}
    {%- set parts = {'stays': '1', 'weight': weight, 'squares': weight ~ ' * ' ~ weight} %}
    select
        sums.facility_id,
        sums.month_start,
        sums.among,
        sums.case_mix,
        names.measure,
        {%- for part in parts | list + ['total'] %}
        {{ casemix.cast_to('double', casemix._by_name(measures, part)) }} as {{ part }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            facility_id, month_start, among, case_mix
            {%- for value in measures.values() %}
            {%- set number = loop.index %}
            {%- for part, amount in parts.items() %},
            sum(case when {{ value }} is not null then {{ amount }} end) as {{ part }}_{{ number }}
            {%- endfor %},
            sum({{ weight }} * {{ value }}) as total_{{ number }}
            {%- endfor %}
        from {{ stays }} as stays
        group by facility_id, month_start, among, case_mix
    ) as sums
    cross join ({{ casemix.constant_rows({'measure': 'text'}, measures | batch(1) | list) }}) as names
    where {{ casemix._by_name(measures, 'weight') }} > 0
{% endmacro %}


{% macro _by_name(measures, part) -%}
    case names.measure {%- for name in measures %} when {{ casemix.literal(name) }} then sums.{{ part }}_{{ loop.index }}{% endfor %} end
{%- endmacro %}


{# 1 if the condition holds, and otherwise 0; or null where the measure does not apply. #}
{% macro one_if(condition, applies='true') -%}
    case when {{ applies }} then case when {{ condition }} then 1 else 0 end end
{%- endmacro %}


{# How much of the expected deaths a fault among survivors, or among deaths alone, can reach. #}
{% macro share_of_expected(measures) -%}
    case when {{ measures }}.among = 'deaths' then 0.4 else 1 end
{%- endmacro %}
