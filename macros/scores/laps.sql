{# Public. One row for each row of `encounters`: laps, and the points of each test.
   docs/macros.md lists the options. #}
{% macro laps(labs, encounters, columns={}, encounter_columns={}, hours_before=none, hours_after=none, from_arrival=none) %}
    {%- set read = casemix.read_together([['encounters', encounters, encounter_columns, none], ['labs', labs, columns, none]]) %}
    {%- set stays, results = '(' ~ read[0] ~ ')', '(' ~ read[1] ~ ')' %}
    {%- set source = casemix.input_source('encounters', encounters, encounter_columns) %}
    {%- if source and 'admitted_at' not in source.columns %}
        {%- do casemix.fail('LAPS needs admitted_at in encounters. Add it, or give its name in encounter_columns.') %}
    {%- endif %}
    {{ casemix.laps_in_windows(results, casemix.admission_windows(stays, hours_before, hours_after, from_arrival)) }}
{% endmacro %}


{# Our tests, then any that the user has added bands for. #}
{% macro laps_tests() %}
    {% set tests = [
        'sodium', 'urea', 'creatinine', 'albumin', 'hematocrit', 'wbc',
        'arterial_ph', 'arterial_pco2', 'arterial_po2', 'glucose', 'bilirubin',
    ] %}
    {% set seed = casemix.setting('point_bands') %}
    {% if seed %}
        {% set query %}
            select distinct measure from {{ casemix.local_point_bands() }} as local_bands
            where measure not in (select measure from {{ ref('casemix', 'casemix_point_bands') }})
        {% endset %}
        {% do tests.extend(casemix.fetch(seed, query) | map(attribute='measure') | sort) %}
    {% endif %}
    {{ return(tests) }}
{% endmacro %}


{# A test counts once, at its most points: creatinine 400 scores less than 200. #}
{% macro laps_in_windows(results, windows) %}
    {%- set tests = casemix.laps_tests() %}
    {%- set urea = tests.index('urea') %}
    {%- set creatinine = tests.index('creatinine') %}
    with windows as (select * from {{ windows }} as windows),

    worst as (
        select
            encounter_id,
            {%- for test in tests %}
            max(case when test_number = {{ loop.index0 }} then points end) as points_{{ loop.index0 }},
            {%- endfor %}
            max(case when test_number = {{ urea }} then si_value end)
                / nullif(min(case when test_number = {{ creatinine }} then si_value end), 0) as si_ratio,
            max(case when test_number in ({{ urea }}, {{ creatinine }}) and scored_unit <> 'mg/dl' then 1 else 0 end) as has_si_unit,
            max(case when comparator is null then 0 when test_number = {{ urea }} and comparator like '>%' or test_number = {{ creatinine }} and comparator like '<%' then 1 else 0 end) as may_be_higher,
            max(case when comparator is null then 0 when test_number = {{ urea }} and comparator like '<%' or test_number = {{ creatinine }} and comparator like '>%' then 1 else 0 end) as may_be_lower,
            count(*) as result_count,
            count(*) - count(points) as unreadable_results
        from ({{ casemix.lab_points(results, 'windows') }}) as lab_points
        group by encounter_id
    ),

    ratios as (
        select
            worst.*,
            case when has_si_unit = 1 then 'si' else 'us' end as ratio_unit,
            case when has_si_unit = 1 then si_ratio else si_ratio * 88.4 / 0.357 end as ratio
        from worst
    ),

    parts as (
        select
            windows.encounter_id,
            {%- for test in tests %}
            coalesce(ratios.points_{{ loop.index0 }}, 0) as points_{{ loop.index0 }},
            {%- endfor %}
            coalesce(bands.points, 0) as ratio_points,
            ratios.ratio,
            case
                when windows.opens_at is not null and exists (select 1 from {{ results }} as results)
                    then cast(coalesce(ratios.result_count, 0) as integer)
            end as result_count,
            windows.opens_at is not null
                and coalesce(ratios.unreadable_results, 0) = 0
                and coalesce((ratios.may_be_higher = 0 or bands.holds_above) and (ratios.may_be_lower = 0 or bands.holds_below), true)
                and exists (select 1 from {{ results }} as results) as is_known
        from windows
        left join ratios on windows.encounter_id = ratios.encounter_id
        {{ casemix.join_band('bands', "'urea_creatinine_ratio'", 'ratios.ratio_unit', 'ratios.ratio') }}
    )

    select
        encounter_id,
        case when is_known then {% for test in tests %}points_{{ loop.index0 }} + {% endfor %}ratio_points end as laps,
        {%- for test in tests %}
        case when is_known then points_{{ loop.index0 }} end as {{ test }}_points,
        {%- endfor %}
        case when is_known then ratio_points end as urea_creatinine_ratio_points,
        case when is_known then ratio end as urea_creatinine_ratio,
        result_count
    from parts
{% endmacro %}
