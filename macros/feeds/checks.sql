{# The verdict on every measure of `measures`, in every period. docs/feeds.md gives the method.
   Months are judged first, then quarters, years and all time, each on the months that are still in question. #}
{% macro feed_checks(measures, stored=none) %}
    {%- set grains = ['month', 'quarter', 'year', 'all'] %}
    {%- set nothing = '(' ~ casemix.constant_rows({'model_name': 'text', 'among': 'text', 'measure': 'text', 'value': 'double'}) ~ ')' %}
    with left_for_month as (select * from {{ measures }} as measures),

    baselines as ({{ casemix.baselines('left_for_month', stored or nothing) }})

    {%- for grain in grains %},

    by_{{ grain }} as ({{ casemix._judged('(' ~ casemix.pooled_measures('left_for_' ~ grain, grain) ~ ')') }})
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
            coalesce(baselines.fitted_value, periods.peer_value) as others_value,
            case when baselines.fitted_value is null then periods.peer_trials else 1000 end as others_trials,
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
            coalesce(others_trials is not null and {{ casemix.is_far('value', 'others_value', 'peer_tolerance') }}, false) as is_far_from_others,
            coalesce({{ casemix.is_far('value', 'own_value', 'own_tolerance') }}, false) as is_far_from_own
        from beside
    ),

    chosen as (
        select
            *,
            case
                when others_trials is null or (is_far_from_own and not is_far_from_others) then 'own_months'
                when fitted_value is not null then 'fitted_stays'
                when baseline = 'always' then 'sound_feed'
                else 'peers'
            end as compared_with
        from distances
    ),

    expectations as (
        select
            *,
            case when compared_with = 'own_months' then own_value else others_value end as expected,
            case when compared_with = 'own_months' then own_trials else others_trials end as expected_trials
        from chosen
    ),

    {%- set of_measure = 'over (' ~ in_period ~ ', measure)' %}
    weighed as (
        select
            *,
            case
                when not (is_far_from_others or is_far_from_own) then 0
                else {{ casemix.evidence_of_difference('value', 'trials', 'expected', 'expected_trials') }}
            end as evidence,
            max(case when among = 'deaths' then value / nullif(expected, 0) end) {{ of_measure }} as deaths_kept,
            max(case when among = 'survivors' then value / nullif(expected, 0) end) {{ of_measure }} as survivors_kept,
            max(case when among = 'deaths' then trials end) {{ of_measure }} as deaths
        from expectations
    ),

    -- Once a facility is known to have a fault, less is asked of its other periods.
    -- Stays that are left out move a ratio only if deaths and survivors go at different rates, or if most do.
    impacts as (
        select
            *,
            evidence >= 4 and max(evidence / evidence_needed) over (partition by model_name, facility_id, cause) >= 1 as is_unusual,
            case
                when not (is_far_from_others or is_far_from_own) then 0
                when scale = 'level' then effect
                when scale = 'count' then effect * (1 - value / expected)
                when scale = 'share' then effect * (expected - value)
                when 2 * value < expected then 1
                when power(deaths_kept - survivors_kept, 2) * deaths > 4 * survivors_kept * (1 - survivors_kept)
                    then abs(deaths_kept / nullif(survivors_kept, 0) - 1)
            end as impact
        from weighed
    ),

    -- A fault that shows in only a few stays may have spared other months by luck, and those have the fewest deaths.
    -- So its months stay in question, and the longer periods are judged with them.
    {%- set of_cause = 'over (' ~ in_period ~ ', cause, among)' %}
    summed as (
        select
            *,
            sum(case when is_unusual then impact end) {{ of_cause }} as impact_of_cause,
            sum(case when is_unusual and trials * abs(expected - value) >= 5 then impact end) {{ of_cause }} as plain_impact
        from impacts
    )

    select
        model_name, facility_id, period_grain, period_start, measure, among, scale, stays, value, expected, compared_with, cause,
        case when is_unusual then coalesce(impact, 0) end as impact,
        case when is_unusual and impact > 0 and impact_of_cause > 0.1 then 'fault' when is_unusual then 'unusual' else 'ok' end as verdict,
        cause = 'deaths_stopped' or coalesce(scale = 'counted' and deaths_kept < survivors_kept, false) as lowers_ratio,
        coalesce(plain_impact > 0.1, false) as is_settled
    from summed
{% endmacro %}


{# The months (model_name, facility_id, month_start) that lie in a period with a fault in `checks`, the `cause` that
   comes first in the seed, and whether every fault there could only lower the ratio. #}
{% macro withheld_months(checks) %}
    select model_name, facility_id, month_start, cause, raising_faults = 0 as lowers_ratio
    from (
        select
            faults.model_name, faults.facility_id, months.month_start, faults.cause,
            count(case when not faults.lowers_ratio then 1 end) over (partition by faults.model_name, faults.facility_id, months.month_start)
                as raising_faults,
            row_number() over (partition by faults.model_name, faults.facility_id, months.month_start order by causes.place) as place
        from {{ checks }} as faults
        inner join {{ ref('casemix', 'casemix_feed_causes') }} as causes on faults.cause = causes.cause
        inner join (select distinct facility_id, month_start from {{ ref('casemix', 'int_casemix__input_measures') }}) as months
            on faults.facility_id = months.facility_id
            and faults.period_start = coalesce({{ casemix.start_of_period('faults.period_grain', 'months.month_start') }}, {{ casemix.no_date() }})
        where faults.verdict = 'fault'
    ) as reasons
    where place = 1
{% endmacro %}
