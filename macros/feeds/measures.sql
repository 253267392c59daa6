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


{# The rows of `measures`, summed over case mix, with what the other facilities would give on the same stays:
   peer_total, and the peer_trials that it rests on. Where they have under 20 such stays, the facility is its own peer. #}
{% macro with_peers(measures) %}
    with placed as (
        select
            measures.*,
            case when rules.baseline = 'like_stays' then measures.case_mix else '' end as stratum,
            rules.baseline = 'always' as is_always_one
        from {{ measures }} as measures
        inner join {{ ref('casemix', 'int_casemix__feed_rules') }} as rules on measures.measure = rules.measure
    ),

    others as (
        select
            facility_id, among, measure, stratum,
            sum(total) / sum(weight) as own_value,
            {%- for part in ['stays', 'weight', 'squares', 'total'] %}
            sum(sum({{ part }})) over (partition by among, measure, stratum) - sum({{ part }}) as {{ part }}{{ ',' if not loop.last }}
            {%- endfor %}
        from placed
        group by facility_id, among, measure, stratum
    ),

    peers as (
        select
            facility_id, among, measure, stratum,
            case when stays >= 20 then total / weight else own_value end as peer_value,
            sum(case when stays >= 20 then weight * weight / squares end) over (partition by facility_id, among, measure) as peer_trials
        from others
    )

    select
        placed.facility_id,
        placed.month_start,
        placed.among,
        placed.measure,
        {%- for part in ['stays', 'weight', 'squares', 'total', 'effect'] %}
        sum(placed.{{ part }}) as {{ part }},
        {%- endfor %}
        sum(placed.weight * case when placed.is_always_one then 1 else peers.peer_value end) as peer_total,
        max(case when placed.is_always_one then 1e6 else peers.peer_trials end) as peer_trials
    from placed
    inner join peers
        on placed.facility_id = peers.facility_id and placed.among = peers.among
        and placed.measure = peers.measure and placed.stratum = peers.stratum
    group by placed.facility_id, placed.month_start, placed.among, placed.measure
{% endmacro %}
