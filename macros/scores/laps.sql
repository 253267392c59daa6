{# LAPS (Escobar and others, 2008) for each of the `windows`. lab_points() gives each of the staged `results` its
   points, by a join to the paper's table, which is the seed casemix_point_bands. #}
{% macro laps_in_windows(results, windows) %}
    with windows as (
        select *, opens_at is not null and exists (select 1 from {{ results }} as results) as has_labs
        from {{ windows }} as windows
    ),

    results as (
        select encounter_id, measure, scored_unit, is_zero, least_si_value, most_si_value, points, most_points
        from ({{ casemix.lab_points(results, 'windows') }}) as lab_points
    ),

    -- A test counts once, at its most points: a creatinine of 400 umol/L earns 5, and one of 200 earns 7.
    -- Its points are not known if a result cannot be used, or if one such as <135 might earn more.
    worst_per_test as (
        select
            encounter_id,
            measure,
            max(points) as points,
            count(most_points) = count(*) and max(points) = max(most_points) as is_known
        from results
        where not is_zero and (most_points > 0 or most_points is null) -- A normal result adds nothing.
        group by encounter_id, measure
    ),

    zero_white_counts as ({{ casemix.zero_white_counts('results') }}),

    parts as (
        select *, null as ratio from worst_per_test
        union all {{ casemix.urea_creatinine_ratios('results') }}
        union all select encounter_id, 'wbc' as measure, points, true as is_known, null as ratio from zero_white_counts
    ),

    totals as (
        select
            encounter_id,
            sum(points) as laps,
            {%- for part in casemix.laps_tests() + ['urea_creatinine_ratio'] %}
            max(case when measure = '{{ part }}' then points end) as {{ part }}_points,
            {%- endfor %}
            max(ratio) as ratio,
            count(case when not is_known then 1 end) > 0 as is_in_doubt
        from parts
        group by encounter_id
    ),

    counts as (
        select encounter_id, count(*) as result_count
        from (select encounter_id from results where not is_zero union all select encounter_id from zero_white_counts) as used
        group by encounter_id
    )

    -- A test that was normal, or was not done, has 0 points.
    select
        windows.*,
        {%- for column in casemix.laps_columns() %}
        case when has_labs and not coalesce(is_in_doubt, false) then cast(coalesce({{ column }}, 0) as integer) end as {{ column }},
        {%- endfor %}
        case when not is_in_doubt then ratio end as urea_creatinine_ratio,
        case when has_labs then cast(coalesce(result_count, 0) as integer) end as result_count
    from windows
    left join totals on windows.encounter_id = totals.encounter_id
    left join counts on windows.encounter_id = counts.encounter_id
{% endmacro %}


{% macro laps_columns() %}
    {% set columns = ['laps'] %}
    {% for part in casemix.laps_tests() + ['urea_creatinine_ratio'] %}
        {% do columns.append(part ~ '_points') %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
