{# The verdict on every measure of `measures`, in every period. docs/feeds.md gives the method.
   Months are judged first, then quarters, years and all time, each on the months that are still in question. #}
{% macro feed_checks(measures, stored=none) %}
    {%- set grains = ['month', 'quarter', 'year', 'all'] %}
    {%- set nothing = '(' ~ casemix.constant_rows({'model_name': 'text', 'among': 'text', 'measure': 'text', 'value': 'double'}) ~ ')' %}
    with left_for_month as (select * from {{ measures }} as measures),

    baselines as ({{ casemix.baselines('left_for_month', stored or nothing) }})

    {%- for grain in grains %},

    by_{{ grain }} as ({{ casemix._judged('(' ~ casemix.pooled_measures('left_for_' ~ grain, [grain]) ~ ')') }})
    {%- if not loop.last %},

    left_for_{{ loop.nextitem }} as (
        select months.*
        from left_for_{{ grain }} as months
        left join (select distinct model_name, facility_id, period_start from by_{{ grain }} where is_settled) as settled
            on months.model_name = settled.model_name and months.facility_id = settled.facility_id
            and {{ casemix.dialect_sql('period_start', grain, 'months.month_start') }} = settled.period_start
        where settled.model_name is null
    )
    {%- endif %}
    {%- endfor %}

    {% for grain in grains %}
    select * from by_{{ grain }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}


{% macro _judged(periods) %}
    {%- set in_period = 'partition by model_name, facility_id, period_start' %}
    with beside as (
        select
            periods.*,
            {%- for name in ['scale', 'cause', 'baseline', 'own_tolerance', 'peer_tolerance', 'evidence_needed', 'typical', 'own_trials', 'fitted_value'] %}
            baselines.{{ name }},
            {%- endfor %}
            -- A facility that has begun to code more deeply than its peers had no fault before.
            case
                when baselines.scale = 'count' and periods.peer_trials is not null then least(baselines.own_value, periods.peer_value)
                else baselines.own_value
            end as own_value
        from {{ periods }} as periods
        inner join baselines
            on periods.model_name = baselines.model_name and periods.facility_id = baselines.facility_id
            and periods.among = baselines.among and periods.measure = baselines.measure
    ),

    distances as (
        select
            *,
            case
                when peer_trials is not null and {{ casemix.is_far('value', 'peer_value', 'peer_tolerance') }} then 'peers'
                when {{ casemix.is_far('value', 'fitted_value', 'peer_tolerance') }} then 'fitted_stays'
                when {{ casemix.is_far('value', 'own_value', 'own_tolerance') }} then 'own_months'
            end as far_from
        from beside
    ),

    chosen as (
        select *, coalesce(far_from, case when peer_trials is null then 'own_months' else 'peers' end) as compared_with
        from distances
    ),

    expectations as (
        select
            *,
            case compared_with when 'peers' then peer_value when 'own_months' then own_value else fitted_value end as expected,
            case compared_with when 'peers' then peer_trials when 'own_months' then own_trials else 1000 end as expected_trials
        from chosen
    ),

    {%- set of_measure = 'over (' ~ in_period ~ ', measure)' %}
    weighed as (
        select
            *,
            case when far_from is not null then {{ casemix.evidence_of_difference('value', 'trials', 'expected', 'expected_trials') }} else 0 end
                as evidence,
            max(case when among = 'deaths' then value / nullif(expected, 0) end) {{ of_measure }} as deaths_kept,
            max(case when among = 'survivors' then value / nullif(expected, 0) end) {{ of_measure }} as survivors_kept,
            max(case when among = 'deaths' then trials end) {{ of_measure }} as deaths
        from expectations
    ),

    -- Stays that are left out move a ratio only if deaths and survivors go at different rates, or if most do.
    impacts as (
        select
            *,
            case
                when far_from is null then 0
                when scale = 'level' then effect
                when scale = 'count' then effect * (1 - value / expected)
                when scale = 'share' then effect * (expected - value)
                when 2 * value < expected then 1
                when power(deaths_kept - survivors_kept, 2) * deaths > 4 * survivors_kept * (1 - survivors_kept)
                    then abs(deaths_kept / nullif(survivors_kept, 0) - 1)
            end as impact
        from weighed
    ),

    -- Less evidence is asked where a sound feed hardly ever fails, and in the other periods of one that has.
    proven as (
        select
            *,
            evidence >= 4 and max(
                case when impact > 0 then evidence else 0 end - evidence_needed + case when expected between 0.999 and 1.001 then 3 else 0 end
            ) over (partition by model_name, facility_id, cause) >= 0 as is_unusual
        from impacts
    ),

    -- A fault that shows in only a few stays may have spared other months by luck, and those have the fewest deaths.
    -- So its months stay in question, and the longer periods are judged with them.
    {%- set of_cause = 'over (' ~ in_period ~ ', cause, among)' %}
    summed as (
        select
            *,
            sum(case when is_unusual then impact end) {{ of_cause }} as impact_of_cause,
            sum(case when is_unusual and trials * abs(expected - value) >= 5 then impact end) {{ of_cause }} as plain_impact
        from proven
    )

    select
        model_name, facility_id, period_grain, period_start, measure, among, scale, stays, value, expected, cause,
        case when baseline = 'always' then 'sound_feed' else compared_with end as compared_with,
        case when is_unusual then coalesce(impact, 0) end as impact,
        case when is_unusual and impact > 0 and impact_of_cause > 0.1 then 'fault' when is_unusual then 'unusual' else 'ok' end as verdict,
        cause = 'deaths_stopped' or coalesce(scale = 'counted' and deaths_kept < survivors_kept, false) as lowers_ratio,
        coalesce(plain_impact > 0.1, false) as is_settled
    from summed
{% endmacro %}


{# The months (model_name, facility_id, month_start) that lie in a period with a fault in `checks`, the `cause` that
   comes first in the seed, whether every fault there could only lower the ratio, whether all spare the principal
   diagnosis, and whether deaths that stopped are among them. #}
{% macro withheld_months(checks) %}
    {%- set of_month = 'partition by faults.model_name, faults.facility_id, months.month_start' %}
    select
        model_name, facility_id, month_start, cause, raising_faults = 0 as lowers_ratio, principal_faults = 0 as spares_principal,
        stops > 0 as deaths_stopped
    from (
        select
            faults.model_name, faults.facility_id, months.month_start, faults.cause,
            count(case when not faults.lowers_ratio then 1 end) over ({{ of_month }}) as raising_faults,
            count(case when not causes.spares_principal then 1 end) over ({{ of_month }}) as principal_faults,
            count(case when faults.cause = 'deaths_stopped' then 1 end) over ({{ of_month }}) as stops,
            row_number() over ({{ of_month }} order by causes.place) as place
        from {{ checks }} as faults
        inner join {{ ref('casemix', 'casemix_feed_causes') }} as causes on faults.cause = causes.cause
        inner join (select distinct facility_id, month_start from {{ ref('casemix', 'int_casemix__input_measures') }}) as months
            on faults.facility_id = months.facility_id
            and faults.period_start = coalesce({{ casemix.start_of_period('faults.period_grain', 'months.month_start') }}, {{ casemix.no_date() }})
        where faults.verdict = 'fault'
    ) as reasons
    where place = 1
{% endmacro %}
