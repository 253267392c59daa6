{# Each facility's ratio in each period, compared with the facilities that share the model and the `within` columns.
   `months` has those columns, facility_id, month_start and those of additive_columns(). #}
{% macro compare_facilities(months, within=[]) %}
    {%- set peers = (['model_name'] + within) | join(', ') %}
    {%- set period_peers = peers ~ ', period_grain, period_start' %}
    {%- set over_peers = 'over (partition by ' ~ period_peers ~ ')' %}
    with summed as ({{ casemix.period_totals(
        months, peers ~ ', facility_id',
        counts=[
            'encounters', 'observed', 'deaths_not_counted', 'encounters_withheld', 'transfers',
            'observed_without_transfers', 'observed_at_least',
        ],
        amounts=['expected', 'expected_without_transfers', 'expected_at_least'],
        labels=['main_fault'],
    ) }}),

    -- Transfers are survivors, so leaving them out raises every ratio. transfer_scale undoes the average rise.
    cells as (
        select
            *,
            {{ casemix.ratio_status() }} as ratio_status,
            sum(case when transfers is not null then expected_without_transfers end) {{ over_peers }}
            / nullif(sum(case when transfers is not null then expected end) {{ over_peers }}, 0)
            * sum(case when transfers is not null then observed end) {{ over_peers }}
            / nullif(sum(case when transfers is not null then observed_without_transfers end) {{ over_peers }}, 0)
                as transfer_scale
        from summed
        where period_grain = 'all' or period_start is not null
    ),

    with_dispersion as ({{ casemix.with_overdispersion('cells', period_peers) }}),

    -- A withheld facility can still be high: on its sound months, or with those in which the fault can only lower it.
    positioned as (
        select
            *,
            ratio_status <> 'ok' and coalesce(
                {{ casemix.funnel_z('observed_at_least', 'expected_at_least') }} > {{ casemix.funnel_z('observed', 'expected') }},
                encounters = 0
            ) as tests_at_least
        from with_dispersion
    ),

    tested as (
        select
            *,
            {{ casemix.cast_to('double', 'case when tests_at_least then observed_at_least else observed end') }} as o,
            case when tests_at_least then expected_at_least else expected end as e
        from positioned
    ),

    -- The limits are approximate, and alone would flag a tiny hospital with no deaths. So an exact test must agree.
    {%- set z = casemix.funnel_z('o', 'e') %}
    {%- set k = casemix.normal_quantiles() %}
    measured as (
        select
            *,
            {{ casemix.ratio_columns("ratio_status = 'ok'") }},
            {{ casemix.funnel_limit_columns("ratio_status = 'ok'") }},
            abs({{ z }}) > {{ k['998'] }} as is_far_out,
            case when abs({{ z }}) > {{ k['95'] }} then {{ casemix.log_poisson_tail('o', 'e') }} end as log_tail,
            {{ casemix.cast_to('text', "case when o > e then 'high' when ratio_status = 'ok' then 'low' end") }} as side
        from tested
    )

    select
        measured.model_name,
        totals.model_version,
        measured.facility_id,
        {%- for name in within %}
        measured.{{ name }},
        {%- endfor %}
        measured.period_grain,
        measured.period_start,
        {{ casemix.is_complete('measured.period_grain', 'measured.period_start') }} as is_complete,
        measured.encounters,
        measured.observed,
        measured.expected,
        measured.ratio,
        measured.ratio_lower,
        measured.ratio_upper,
        measured.ratio * totals.reference_rate as standardized_rate,
        case when measured.ratio_status = 'ok' and measured.is_far_out and measured.log_tail < ln(0.001) then measured.side end as outlier,
        measured.limit_95_lower,
        measured.limit_95_upper,
        measured.limit_998_lower,
        measured.limit_998_upper,
        measured.facilities,
        measured.overdispersion,
        measured.transfers,
        {{ casemix.cast_to('double', 'measured.transfers') }} / nullif(measured.encounters, 0) as transfer_share,
        case
            when measured.ratio_status = 'ok' and measured.transfers is not null
                then coalesce(measured.transfer_scale, 1)
                * measured.observed_without_transfers / nullif(measured.expected_without_transfers, 0)
        end as ratio_without_transfers,
        measured.ratio_status,
        measured.deaths_not_counted,
        case when measured.log_tail < ln(0.025) then measured.side end as alert
    from measured
    inner join {{ ref('casemix', 'int_casemix__model_totals') }} as totals on measured.model_name = totals.model_name
    {{ casemix.join_short_periods('measured.period_grain', 'measured.period_start', 'measured.facility_id') }}
{% endmacro %}
