{# Each facility's ratio in each period, compared with the facilities that share the model and the `within` columns.
   `months` has those columns, facility_id, month_start, expected_without_peers and those of additive_columns(). #}
{% macro compare_facilities(months, within=[]) %}
    {%- set keys = (['model_name'] + within) | join(', ') %}
    {%- set in_period = keys ~ ', period_grain, period_start' %}
    {%- set of_all = 'over (partition by ' ~ in_period ~ ')' %}
    with summed as ({{ casemix.period_totals(
        months, keys ~ ', facility_id',
        counts=[
            'encounters', 'observed', 'deaths_not_counted', 'encounters_withheld', 'transfers', 'unfollowed_transfers',
            'observed_without_transfers', 'observed_at_least',
        ],
        amounts=[
            'expected', 'variance', 'expected_unfollowed', 'expected_without_transfers', 'expected_at_least',
            'expected_without_peers',
        ],
        labels=['main_fault'],
    ) }}),

    -- Leaving transfers out moves every ratio. transfer_scale undoes the average move.
    cells as (
        select
            *,
            {{ casemix.ratio_status() }} as ratio_status,
            sum(case when transfers is not null then expected_without_transfers end) {{ of_all }}
            / nullif(sum(case when transfers is not null then expected end) {{ of_all }}, 0)
            * sum(case when transfers is not null then observed end) {{ of_all }}
            / nullif(sum(case when transfers is not null then observed_without_transfers end) {{ of_all }}, 0)
                as transfer_scale
        from summed
        where period_grain = 'all' or period_start is not null
    ),

    flagged as ({{ casemix.with_flags('cells', in_period) }})

    select
        flagged.model_name,
        totals.model_version,
        flagged.facility_id,
        {%- for name in within %}
        flagged.{{ name }},
        {%- endfor %}
        flagged.period_grain,
        flagged.period_start,
        {{ casemix.is_complete('flagged.period_grain', 'flagged.period_start') }} as is_complete,
        flagged.encounters,
        flagged.observed,
        flagged.expected,
        flagged.ratio,
        flagged.ratio_lower,
        flagged.ratio_upper,
        flagged.ratio * totals.reference_rate as standardized_rate,
        flagged.outlier,
        flagged.limit_95_lower,
        flagged.limit_95_upper,
        flagged.limit_998_lower,
        flagged.limit_998_upper,
        flagged.facilities,
        flagged.overdispersion,
        flagged.transfers,
        {{ casemix.cast_to('double', 'flagged.transfers') }} / nullif(flagged.encounters + flagged.unfollowed_transfers, 0) as transfer_share,
        case
            when flagged.ratio_status = 'ok' and flagged.transfers is not null
                then coalesce(flagged.transfer_scale, 1)
                * flagged.observed_without_transfers / nullif(flagged.expected_without_transfers, 0)
        end as ratio_without_transfers,
        flagged.ratio_status,
        flagged.deaths_not_counted,
        flagged.alert,
        flagged.facility_name,
        flagged.peer_group,
        flagged.peer_ratio,
        flagged.peer_group_ratio,
        flagged.ratio_shrunk,
        flagged.ratio_shrunk_lower,
        flagged.ratio_shrunk_upper,
        flagged.unfollowed_transfers,
        flagged.low_flag_withheld,
        2 * flagged.expected_without_peers > flagged.expected as has_few_peers
    from flagged
    inner join {{ ref('casemix', 'int_casemix__model_totals') }} as totals on flagged.model_name = totals.model_name
    {{ casemix.join_short_periods('flagged.period_grain', 'flagged.period_start', 'flagged.facility_id') }}
{% endmacro %}
