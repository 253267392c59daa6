{# The sums of the measures in `months` for each period of the `grains`, with their `value` and the number of equal
   `trials` that would give a mean as precise. A count varies about three times as much as a Poisson count. #}
{% macro pooled_measures(months, grains) %}
    select
        model_name, facility_id, among, measure, period_grain, period_start,
        sum(weight) as all_weight,
        sum(stays) as stays,
        sum(total) / sum(weight) as value,
        sum(weight) * sum(weight) / sum(squares) / case when measure = 'secondary_diagnoses' then 3 else 1 end as trials,
        sum(effect) / sum(weight) as effect,
        sum(peer_total) / sum(weight) as peer_value,
        max(peer_trials) as peer_trials
    from (
        select
            months.*, grains.period_grain,
            coalesce({{ casemix.start_of_period('grains.period_grain', 'months.month_start') }}, {{ casemix.no_date() }}) as period_start
        from {{ months }} as months
        cross join ({{ casemix.constant_rows({'period_grain': 'text'}, grains | batch(1) | list) }}) as grains
    ) as placed
    group by model_name, facility_id, among, measure, period_grain, period_start
{% endmacro %}


{# For each model, facility and measure of `months`, its rule and two baselines.
   own_value is that of the facility's best period, allowing for chance, since a fault may fill most of its months.
   That period has a fifth of its stays or more: an epidemic, or a last month of only long stays, is no yardstick.
   fitted_value is what the model `stored`, where the data as a whole are far from that and so no peer can be trusted. #}
{% macro baselines(months, stored) %}
    {%- set of_network = 'over (partition by model_name, among, measure)' %}
    with periods as (
        select *, sum(value * all_weight) {{ of_network }} / sum(all_weight) {{ of_network }} as network_value
        from ({{ casemix.pooled_measures(months, ['month', 'quarter', 'year', 'all']) }}) as pooled
    ),

    ruled as (
        select
            periods.*,
            {%- for name in ['scale', 'cause', 'baseline', 'own_tolerance', 'peer_tolerance', 'evidence_needed'] %}
            rules.{{ name }},
            {%- endfor %}
            max(periods.stays) over (partition by periods.model_name, periods.facility_id, periods.among, periods.measure) as all_stays,
            coalesce(rules.typical, periods.network_value) as typical
        from periods
        inner join {{ ref('casemix', 'int_casemix__feed_rules') }} as rules on periods.measure = rules.measure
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
