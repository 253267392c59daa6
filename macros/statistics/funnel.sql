{# The rows of `cells`, with how many `facilities` that have a ratio share their `peers` columns, and the
   `overdispersion` among those (tau squared in Spiegelhalter 2005). It is zero where they are too few to estimate it. #}
{% macro with_overdispersion(cells, peers) %}
    {%- set over_peers = 'over (partition by ' ~ peers ~ ')' %}
    with deviations as (
        select
            *,
            case when ratio_status = 'ok' then 2 * (sqrt({{ casemix.cast_to('double', 'observed') }}) - sqrt(peer_ratio * expected)) end as z,
            case when ratio_status = 'ok' then 4 * peer_ratio * expected end as w
        from {{ cells }}
    ),

    ranked as (
        select
            *,
            count(z) {{ over_peers }} as facilities,
            row_number() over (partition by {{ peers }} order by z nulls last) - 1 as place
        from deviations
    ),

    -- Percentiles by linear interpolation between the two nearest ranks, since percentile_cont is not portable.
    percentiles as (
        select
            *,
            sum(z * greatest(0, 1 - abs(place - (facilities - 1) * 0.1))) {{ over_peers }} as z_10,
            sum(z * greatest(0, 1 - abs(place - (facilities - 1) * 0.9))) {{ over_peers }} as z_90
        from ranked
    ),

    -- 0.679 is the variance of a standard normal that is winsorised in the same way.
    moments as (
        select
            *,
            avg(case when z is not null then power(least(greatest(z, z_10), z_90), 2) end) {{ over_peers }} / 0.679 as phi,
            sum(w) {{ over_peers }} as weights,
            sum(w * w) {{ over_peers }} as squared_weights
        from percentiles
    )

    select
        *,
        case
            when facilities >= {{ casemix.min_facilities_for_overdispersion() }} and facilities * phi > facilities - 1
                then (facilities * phi - (facilities - 1)) / nullif(weights - squared_weights / weights, 0)
            else 0
        end as overdispersion
    from moments
{% endmacro %}


{% macro min_facilities_for_overdispersion() %}{{ return(10) }}{% endmacro %}


{# The four limits for a ratio, as columns, from `expected`, `peer_ratio` and `overdispersion`. #}
{% macro funnel_limit_columns(is_given='true') -%}
    {%- for level, k in casemix.normal_quantiles().items() %}{% for side, sign in [['lower', '-'], ['upper', '+']] %}
    case
        when {{ is_given }} and expected > 0
            then peer_ratio * power(greatest(0, 1 {{ sign }} {{ k }} * {{ casemix._spread('expected') }}), 2)
    end as limit_{{ level }}_{{ side }}{{ ',' if not loop.last }}
    {%- endfor %}{{ ',' if not loop.last }}{% endfor %}
{%- endmacro %}


{# Where `observed` over `expected` stands in the funnel, in standard deviations: the 95% limits are at -1.96 and 1.96. #}
{% macro funnel_z(observed, expected) -%}
    case when {{ expected }} > 0 then (sqrt({{ observed }} / (peer_ratio * {{ expected }})) - 1) / {{ casemix._spread(expected) }} end
{%- endmacro %}


{% macro _spread(expected) -%}
    sqrt(1 / (4 * peer_ratio * {{ expected }}) + overdispersion)
{%- endmacro %}
