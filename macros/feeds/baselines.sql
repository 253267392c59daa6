{# The sums of the measures in `months` for each period of one grain, with their `value` and the number of equal
   `trials` that would give a mean as precise. A count varies about three times as much as a Poisson count. #}
{% macro pooled_measures(months, grain) %}
    {%- set start = casemix.no_date() if grain == 'all' else casemix.dialect_sql('period_start', grain, 'month_start') %}
    select
        model_name, facility_id, among, measure,
        {{ casemix.cast_to('text', casemix.literal(grain)) }} as period_grain,
        {{ start }} as period_start,
        sum(stays) as stays,
        sum(total) / sum(weight) as value,
        sum(weight) * sum(weight) / sum(squares) / case when measure = 'secondary_diagnoses' then 3 else 1 end as trials,
        sum(effect) / sum(weight) as effect,
        sum(peer_total) / sum(weight) as peer_value,
        max(peer_trials) as peer_trials
    from {{ months }} as months
    group by model_name, facility_id, among, measure{{ ', ' ~ start if grain != 'all' }}
{% endmacro %}


{# For each model, facility and measure of `months`, its rule and two baselines.
   own_value is that of the facility's best period, allowing for chance, since a fault may fill most of its months.
   That period has a fifth of its stays or more: an epidemic, or a last month of only long stays, is no yardstick.
   fitted_value is what the model `stored`, where the data as a whole are far from that and so no peer can be trusted. #}
{% macro baselines(months, stored) %}
    with periods as (
        {%- for grain in ['month', 'quarter', 'year', 'all'] %}
        select * from ({{ casemix.pooled_measures(months, grain) }}) as pooled
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    ),

    networks as (
        select model_name, among, measure, sum(total) / sum(weight) as network_value
        from {{ months }} as months
        group by model_name, among, measure
    ),

    ruled as (
        select
            periods.*,
            {%- for name in ['scale', 'cause', 'baseline', 'own_tolerance', 'peer_tolerance', 'evidence_needed'] %}
            rules.{{ name }},
            {%- endfor %}
            networks.network_value,
            max(periods.stays) over (partition by periods.model_name, periods.facility_id, periods.among, periods.measure) as all_stays,
            coalesce(rules.typical, networks.network_value) as typical
        from periods
        inner join {{ ref('casemix', 'int_casemix__feed_rules') }} as rules on periods.measure = rules.measure
        inner join networks
            on periods.model_name = networks.model_name and periods.among = networks.among and periods.measure = networks.measure
    ),

    ranked as (
        select
            *,
            row_number() over (
                partition by model_name, facility_id, among, measure
                order by
                    case when scale = 'level' then -abs(value - typical) else value * (1 - 9 / trials) end
                    - 3 * sqrt({{ casemix.variance_of('value') }} / trials) desc,
                    period_grain asc, period_start asc
            ) as place
        from ruled
        where 5 * stays >= all_stays
    )

    select
        ranked.model_name, ranked.facility_id, ranked.among, ranked.measure,
        ranked.scale, ranked.cause, ranked.baseline, ranked.own_tolerance, ranked.peer_tolerance, ranked.evidence_needed, ranked.typical,
        ranked.value as own_value,
        ranked.trials as own_trials,
        case when ranked.baseline <> 'always' and {{ casemix.is_far('ranked.network_value', 'stored.value', 'ranked.peer_tolerance') }} then stored.value end
            as fitted_value
    from ranked
    left join {{ stored }} as stored
        on ranked.model_name = stored.model_name and ranked.among = stored.among and ranked.measure = stored.measure
    where ranked.place = 1
{% endmacro %}
