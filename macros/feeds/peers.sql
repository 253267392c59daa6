{# The rows of `measures`, summed over case mix, with what the other facilities would give on the same stays:
   peer_total, and the peer_trials that it rests on. Where they have under 20 such stays, the facility is its own peer. #}
{% macro with_peers(measures) %}
    {%- set parts = ['stays', 'weight', 'squares', 'total'] %}
    with placed as (
        select
            measures.*,
            case when rules.baseline = 'like_stays' then measures.case_mix else '' end as stratum,
            rules.baseline = 'always' as is_always_one
        from {{ measures }} as measures
        inner join {{ ref('casemix', 'int_casemix__feed_rules') }} as rules on measures.measure = rules.measure
    ),

    strata as (
        select facility_id, among, measure, stratum {%- for part in parts %}, sum({{ part }}) as {{ part }}{% endfor %}
        from placed
        group by facility_id, among, measure, stratum
    ),

    {%- set of_facility = 'over (partition by strata.facility_id, strata.among, strata.measure)' %}
    {%- set of_network = 'over (partition by strata.among, strata.measure)' %}
    beside_network as (
        select
            strata.*, rules.scale, rules.peer_tolerance,
            coalesce(rules.typical, sum(total) {{ of_network }} / sum(weight) {{ of_network }}) as typical,
            sum(total) {{ of_facility }} / sum(weight) {{ of_facility }} as value,
            power(sum(weight) {{ of_facility }}, 2) / sum(squares) {{ of_facility }} as trials,
            sum(total) {{ of_network }} / sum(weight) {{ of_network }} as network_value
        from strata
        inner join {{ ref('casemix', 'int_casemix__feed_rules') }} as rules on strata.measure = rules.measure
    ),

    -- A facility that is plainly far from the network is no peer, or one broken feed could hide another.
    marked as (
        select
            *,
            {{ casemix.one_if(
                'not (' ~ casemix.is_far('value', 'network_value', 'peer_tolerance')
                ~ ' and trials * power(value - network_value, 2) > 16 * ' ~ casemix.variance_of('network_value') ~ ')'
            ) }} as is_peer
        from beside_network
    ),

    others as (
        select
            facility_id, among, measure, stratum,
            marked.total / marked.weight as own_value
            {%- for part in parts %},
            sum(is_peer * marked.{{ part }}) over (partition by among, measure, stratum) - is_peer * marked.{{ part }} as {{ part }}
            {%- endfor %}
        from marked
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
