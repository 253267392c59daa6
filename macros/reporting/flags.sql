{# The rows of `cells`, each compared with its peers among those that share the `within` columns: its ratio, limits,
   outlier and alert. `cells` has facility_id, ratio_status, observed_at_least and expected_at_least, and the sums of
   counted_columns() and unfollowed_columns(). #}
{% macro with_flags(cells, within) %}
    {%- set of_peers = 'over (partition by ' ~ within ~ ', peers)' %}
    {%- set is_sound = "ratio_status = 'ok'" %}
    with beside_peers as ({{ casemix.with_peer_ratio(cells, within) }}),

    with_dispersion as ({{ casemix.with_overdispersion('beside_peers', within ~ ', peers') }}),

    -- A withheld facility can still be high: on its sound months, or with those in which the fault can only lower it.
    positioned as (
        select
            *,
            {{ casemix.variance_between(of_peers) }} as variance_between,
            greatest(0, unfollowed_transfers - (encounters + unfollowed_transfers) * coalesce(
                1e0 * (sum(unfollowed_transfers) {{ of_peers }} - unfollowed_transfers)
                / nullif(sum(encounters + unfollowed_transfers) {{ of_peers }} - encounters - unfollowed_transfers, 0),
                0
            )) as unfollowed_beyond_peers,
            not {{ is_sound }} and coalesce(
                {{ casemix.funnel_z('observed_at_least', 'expected_at_least') }} > {{ casemix.funnel_z('observed', 'expected') }},
                encounters = 0
            ) as tests_at_least
        from with_dispersion
    ),

    -- A low ratio is tested with the deaths that its transfers may hide, which can take it up to the peers' and no further.
    tested as (
        select
            *,
            {{ casemix.cast_to('double', 'case
                when tests_at_least then observed_at_least
                when observed < peer_ratio * expected then least(observed + ' ~ casemix._unseen_deaths() ~ ', peer_ratio * expected)
                else observed
            end') }} as o,
            {{ casemix.cast_to('double', 'observed') }} as deaths,
            case when tests_at_least then expected_at_least else expected end as e
        from positioned
        where {{ casemix.own_peers() }}
    ),

    -- The limits are approximate, and alone would flag a tiny hospital with no deaths. So an exact test must agree.
    {%- set z = casemix.funnel_z('o', 'e') %}
    {%- set k = casemix.normal_quantiles() %}
    measured as (
        select
            *,
            abs({{ z }}) > {{ k['998'] }} as is_far_out,
            case when abs({{ z }}) > {{ k['95'] }} then {{ casemix.log_poisson_tail('o', '(peer_ratio * e)') }} end as log_tail,
            {{ casemix.cast_to('text', "case when o > peer_ratio * e then 'high' when " ~ is_sound ~ " then 'low' end") }} as side
        from tested
    )

    select
        *,
        {{ casemix.ratio_columns(is_sound) }},
        {{ casemix.shrunk_ratio_columns(is_sound) }},
        {{ casemix.funnel_limit_columns(is_sound) }},
        case when {{ is_sound }} and is_far_out and log_tail < ln(0.001) then side end as outlier,
        case when log_tail < ln(0.025) then side end as alert,
        case
            when {{ is_sound }} and o > observed and coalesce(log_tail, 0) >= ln(0.025) and {{ casemix.funnel_z('observed', 'expected') }} < -{{ k['95'] }}
                then {{ casemix.log_poisson_tail('deaths', '(peer_ratio * e)') }} < ln(0.025)
            else false
        end as low_flag_withheld
    from measured
{% endmacro %}


{# Half of the unfollowed transfers beyond the peers' share, or up to all of them if their risks say so: those who die
   have higher risks than the average stay, so the transfers' surplus of risk tells how many were like them. #}
{% macro _unseen_deaths() -%}
    {%- set average_risk = 'expected / encounters' -%}
    {%- set risk_of_the_dead = '(1 - variance / expected)' -%}
    ceil(least(unfollowed_beyond_peers, greatest(unfollowed_beyond_peers / 2,
        (expected_unfollowed - unfollowed_transfers * {{ average_risk }}) / greatest({{ risk_of_the_dead }} - {{ average_risk }}, 1e-6)
    )) - 1e-9)
{%- endmacro %}
