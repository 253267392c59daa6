{# Every band (measure, unit, lower_bound, upper_bound, points). The user's bands, from casemix_point_bands,
   add a measure or replace ours for a measure and unit. A value outside all bands is impossible.

   A band holds its lower cut point. The cut points are nudged down by one part in ten million, because
   7.35 in a 32-bit column is 7.3499999. #}
{% macro point_bands() -%}
    (
        select
            measure,
            unit,
            lower_bound - abs(lower_bound) * 1e-7 as lower_bound,
            upper_bound - abs(upper_bound) * 1e-7 as upper_bound,
            points,
            source,
            {%- for side, order in [['below', 'asc'], ['above', 'desc']] %}
            {%- set so_far = 'over (partition by measure, unit order by lower_bound ' ~ order ~ ' rows unbounded preceding)' %}
            min(points) {{ so_far }} as least_points_{{ side }},
            max(points) {{ so_far }} as most_points_{{ side }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (
            select measure, unit, lower_bound, upper_bound, points, source
            from {{ casemix.lookup_table('casemix_point_bands') }} as shipped
            {%- if casemix.setting('point_bands') %}
            where not exists (
                select 1 from {{ casemix.local_point_bands() }} as local_bands
                where local_bands.measure = shipped.measure and local_bands.unit = shipped.unit
            )
            union all
            select measure, unit, lower_bound, upper_bound, cast(points as integer) as points, 'local' as source
            from {{ casemix.local_point_bands() }} as local_bands
            {%- endif %}
        ) as all_bands
    )
{%- endmacro %}


{# Joins, as `alias`, the band that holds `value`. Each argument is SQL. #}
{% macro join_band(alias, measure, unit, value) -%}
    left join {{ casemix.point_bands() }} as {{ alias }}
        on {{ alias }}.measure = {{ measure }} and {{ alias }}.unit = {{ unit }}
        and {{ value }} >= {{ alias }}.lower_bound and {{ value }} < {{ alias }}.upper_bound
{%- endmacro %}


{% macro local_point_bands() -%}
    (
        select measure, clean_unit as unit, lower_bound, upper_bound, points
        from ({{ casemix.with_clean_units(casemix.own_rows('point_bands')) }}) as supplied
    )
{%- endmacro %}


{% macro check_point_bands() %}
    {% set seed = casemix.setting('point_bands') %}
    {% if not seed %}
        {{ return('') }}
    {% endif %}
    {% set query %}
        select measure
        from (
            select bands.*, lag(upper_bound) over (partition by measure, unit order by lower_bound) as previous_end
            from {{ casemix.local_point_bands() }} as bands
        ) as ordered
        where not coalesce(
            {{ casemix.matches('measure', '^[a-z][a-z0-9_]*$') }} and lower_bound < upper_bound
            and points = floor(points) and points >= 0 and coalesce(previous_end, lower_bound) = lower_bound,
            false
        )
    {% endset %}
    {% for row in casemix.query_rows_if_built(seed, query) %}
        {% do casemix.fail(
            'casemix_point_bands: the bands of "' ~ row.measure ~ '" cannot be used. A measure needs a plain name, whole points '
            ~ 'of 0 or more, and bands that each start where the one before ends, with both bounds given.'
        ) %}
    {% endfor %}
{% endmacro %}
