{# The rows of `cells` (facility_id, observed, expected, ratio_status), each beside its peers: the facilities that share
   its `within` columns and its peer_group, or all that share those columns if under 10 of its group have a ratio.
   A member of a group is also a peer of those outside it, so it has two rows until own_peers() picks one. #}
{% macro with_peer_ratio(cells, within) %}
    {%- set is_sound = "ratio_status = 'ok'" %}
    with listed as (
        select cells.*, facilities.facility_name, facilities.peer_group as listed_group
        from {{ cells }} as cells
        left join {{ ref('casemix', 'casemix__facilities') }} as facilities on cells.facility_id = facilities.facility_id
    ),

    grouped as (
        select
            *,
            case
                when count(case when {{ is_sound }} then 1 end) over (partition by {{ within }}, listed_group)
                    >= {{ casemix.min_facilities_for_overdispersion() }} then listed_group
            end as peer_group
        from listed
    ),

    doubled as (
        select grouped.*, case when copies.is_in_group then grouped.peer_group end as peers
        from grouped
        cross join ({{ casemix.constant_rows({'is_in_group': 'boolean'}, [[false], [true]]) }}) as copies
        where not copies.is_in_group or grouped.peer_group is not null
    ),

    medians as ({{ casemix.with_median_ratio('doubled', within ~ ', peers') }})

    {%- set of_network = 'over (partition by ' ~ within ~ ')' %}
    {%- set of_peers = 'over (partition by ' ~ within ~ ', peers)' %}
    select
        *,
        coalesce(median_ratio, max(case when peers is null then median_ratio end) {{ of_network }}, 1) as peer_ratio,
        sum(case when {{ is_sound }} and peers is not null then 1e0 * observed end) {{ of_peers }}
        / nullif(sum(case when {{ is_sound }} then expected end) {{ of_peers }}, 0)
        * sum(case when {{ is_sound }} and peers is null then expected end) {{ of_network }}
        / nullif(sum(case when {{ is_sound }} and peers is null then observed end) {{ of_network }}, 0) as peer_group_ratio
    from medians
{% endmacro %}


{% macro own_peers() %}{{ return('(peers is not null or peer_group is null)') }}{% endmacro %}


{# The rows of `cells`, with the median_ratio of the sound ones that expect 5 deaths and share the `within` columns.
   It is null if they are under five. #}
{% macro with_median_ratio(cells, within) %}
    {%- set ratio = "case when ratio_status = 'ok' and expected >= 5 then observed / expected end" %}
    select
        *,
        case when large_facilities >= 5 then nullif(avg(
            case when abs(2 * place_by_ratio - large_facilities - 1) <= 1 then {{ ratio }} end
        ) over (partition by {{ within }}), 0) end as median_ratio
    from (
        select
            *,
            count({{ ratio }}) over (partition by {{ within }}) as large_facilities,
            row_number() over (partition by {{ within }} order by {{ ratio }} nulls last) as place_by_ratio
        from {{ cells }} as cells
    ) as ranked
{% endmacro %}


{# As a window `of_peers`: the variance between their true ratios, by moments, and at least a tenth of theirs squared.
   A facility that expects under one death says little of it, and with one death would swamp the sum. #}
{% macro variance_between(of_peers) -%}
    {%- set is_used = "ratio_status = 'ok' and expected >= 1" -%}
    greatest(power(0.1 * peer_ratio, 2), coalesce(
        sum(case when {{ is_used }} then power(observed - peer_ratio * expected, 2) / expected - peer_ratio end) {{ of_peers }}
        / sum(case when {{ is_used }} then expected end) {{ of_peers }},
        0
    ))
{%- endmacro %}


{# The ratio drawn towards the peers', and the 95% interval of its gamma posterior, as three columns. #}
{% macro shrunk_ratio_columns(is_given) -%}
    {%- set shape = '(observed + peer_ratio * peer_ratio / variance_between)' -%}
    {%- set rate = 'case when ' ~ is_given ~ ' then expected + peer_ratio / variance_between end' -%}
    {{ shape }} / {{ rate }} as ratio_shrunk,
    greatest(0, {{ casemix.gamma_quantile(shape, '-') }}) / {{ rate }} as ratio_shrunk_lower,
    {{ casemix.gamma_quantile(shape, '+') }} / {{ rate }} as ratio_shrunk_upper
{%- endmacro %}
