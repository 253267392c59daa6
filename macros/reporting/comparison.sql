{# Each facility's ratio in each period, compared with the facilities that share the model and the `within` columns.
   `months` has those columns, facility_id, month_start and those of additive_columns(). #}
{% macro compare_facilities(months, within=[]) %}
    {%- set peers = (['model_name'] + within) | join(', ') %}
    {%- set period_peers = peers ~ ', period_grain, period_start' %}
    {%- set over_peers = 'over (partition by ' ~ period_peers ~ ')' %}
    with summed as ({{ casemix.period_totals(
        months, peers ~ ', facility_id',
        counts=['encounters', 'observed', 'transfers', 'observed_without_transfers'],
        amounts=['expected', 'expected_without_transfers'],
    ) }}),

    -- Transfers are survivors, so leaving them out raises every ratio. transfer_scale undoes the average rise.
    cells as (
        select
            *,
            sum(case when transfers is not null then expected_without_transfers end) {{ over_peers }}
            / nullif(sum(case when transfers is not null then expected end) {{ over_peers }}, 0)
            * sum(case when transfers is not null then observed end) {{ over_peers }}
            / nullif(sum(case when transfers is not null then observed_without_transfers end) {{ over_peers }}, 0)
                as transfer_scale
        from summed
        where period_grain = 'all' or period_start is not null
    ),

    with_dispersion as ({{ casemix.with_overdispersion('cells', period_peers) }}),

    measured as (
        select
            *,
            {{ casemix.cast_to('double', 'observed') }} as deaths,
            {{ casemix.ratio_columns() }},
            {{ casemix.funnel_limit_columns() }}
        from with_dispersion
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
        -- The limits are approximate, and alone would flag a tiny hospital with no deaths. So an exact test must agree.
        {% set outlier -%}
        case when ratio > limit_998_upper or ratio < limit_998_lower then
            case when {{ casemix.log_poisson_tail('deaths', 'expected') }} < ln(0.001) then
                case when ratio > 1 then 'high' else 'low' end
            end
        end
        {%- endset -%}
        {{ casemix.cast_to('text', outlier) }} as outlier,
        measured.limit_95_lower,
        measured.limit_95_upper,
        measured.limit_998_lower,
        measured.limit_998_upper,
        measured.facilities,
        measured.overdispersion,
        measured.transfers,
        {{ casemix.cast_to('double', 'measured.transfers') }} / measured.encounters as transfer_share,
        case
            when measured.transfers is not null
                then coalesce(measured.transfer_scale, 1)
                * measured.observed_without_transfers / nullif(measured.expected_without_transfers, 0)
        end as ratio_without_transfers
    from measured
    inner join {{ ref('casemix', 'int_casemix__model_totals') }} as totals on measured.model_name = totals.model_name
{% endmacro %}
