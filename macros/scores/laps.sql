{# Public. One row for each row of `encounters`: laps, and the points of each test.
   docs/macros.md lists the options. #}
{% macro laps(labs, encounters, columns={}, encounter_columns={}, hours_before=none, hours_after=none, from_arrival=none) %}
    {%- do casemix.check_point_bands() %}
    {%- set read = casemix.read_together([['encounters', encounters, encounter_columns, none], ['labs', labs, columns, none]]) %}
    {%- set stays, results = '(' ~ casemix.stays_of(encounters, read[0]) ~ ')', '(' ~ read[1] ~ ')' %}
    {%- set source = casemix.input_source('encounters', encounters, encounter_columns) %}
    {%- if source and 'admitted_at' not in source.columns %}
        {%- do casemix.fail('LAPS needs admitted_at in encounters. Add it, or give its name in encounter_columns.') %}
    {%- endif %}
    with scored as (
        {{ casemix.laps_in_windows(results, casemix.admission_windows(stays, hours_before, hours_after, from_arrival)) }}
    ),

    -- An unmeasured test scores 0, so stays whose labs never arrived would pass as normal.
    gaps as ({{ casemix.feed_gaps('scored', 'result_count is not null', 'result_count > 0') }}),

    -- A handful of results may fairly all be of other tests or times.
    whole_feed as (
        select max(result_count) = 0 and (select count(*) from (select 1 as one from {{ results }} as results limit 10) as few) = 10 as is_lost
        from scored
    )

    select
        scored.encounter_id,
        {%- for name in ['laps'] + casemix.laps_tests() + ['urea_creatinine_ratio'] %}
        {%- set column = name if loop.first else name ~ '_points' %}
        case when gaps.gap is null and not whole_feed.is_lost then scored.{{ column }} end as {{ column }},
        {%- endfor %}
        case when gaps.gap is null then scored.urea_creatinine_ratio end as urea_creatinine_ratio,
        scored.result_count
    from scored
    cross join whole_feed
    left join gaps on {{ casemix.same_feed('scored', 'gaps') }}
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


{# Each row of `windows` with its LAPS. A test counts once, at its most points: creatinine 400 scores less than 200.
   The score is null if a result cannot be used, or if a result such as <135 could change it. #}
{% macro laps_in_windows(results, windows) %}
    {%- set tests = casemix.laps_tests() %}
    {%- set urea, creatinine, wbc = tests.index('urea'), tests.index('creatinine'), tests.index('wbc') %}
    with windows as (
        select *, opens_at is not null and exists (select 1 from {{ results }} as results) as has_labs
        from {{ windows }} as windows
    ),

    -- A result whose points are open ranks half a point under its most, so that only a result as bad as that hides it.
    results as (
        select
            *,
            case when not is_zero then test_number end as measured,
            case when points = most_points then points else coalesce(most_points, 1e6) - 0.5e0 end as severity
        from ({{ casemix.lab_points(results, 'windows') }}) as lab_points
    ),

    worst as (
        select
            encounter_id,
            {%- for test in tests %}
            max(case when measured = {{ loop.index0 }} then severity end) as {{ test }}_severity,
            {%- endfor %}
            {%- for end, other_end in [['least', 'most'], ['most', 'least']] %}
            max(case when measured = {{ urea }} then {{ end }}_si_value end)
                / nullif(min(case when measured = {{ creatinine }} then {{ other_end }}_si_value end), 0) as {{ end }}_ratio,
            {%- endfor %}
            count(case when measured in ({{ urea }}, {{ creatinine }}) and scored_unit <> 'mg/dl' then 1 end) > 0 as has_si_unit,
            count(measured) as result_count,
            -- A white count can be 0. It is believed where no other count, and no other zero, speaks against it.
            case
                when count(case when (test_number = {{ wbc }}) <> is_zero then 1 end) = 0 then max(case when is_zero then points end)
            end as zero_count_points
        from results
        group by encounter_id
    ),

    -- In mg/dL: creatinine is 88.4 umol/L, and urea nitrogen 0.357 mmol/L.
    stays as (
        select
            worst.*,
            case when has_si_unit then 'si' else 'us' end as ratio_unit,
            case when has_si_unit then 1e0 else 88.4e0 / 0.357 end as to_ratio_unit
        from worst
    ),

    parts as (
        select
            windows.*,
            {%- for test in tests %}
            coalesce(cast(stays.{{ test }}_severity as integer), {{ 'stays.zero_count_points, ' if test == 'wbc' }}0) as {{ test }}_part,
            {%- endfor %}
            coalesce(least_band.points, 0) as ratio_part,
            case when least_band.points > 0 then stays.least_ratio else stays.most_ratio end * stays.to_ratio_unit as ratio,
            coalesce(stays.result_count, 0) + case when stays.zero_count_points is null then 0 else 1 end as results,
            windows.has_labs and not coalesce(
                least_band.points <> most_band.points
                {%- for test in tests %}
                or stays.{{ test }}_severity > floor(stays.{{ test }}_severity)
                {%- endfor %},
                false
            ) as is_known
        from windows
        left join stays on windows.encounter_id = stays.encounter_id
        {%- for end in ['least', 'most'] %}
        {%- set ratio = 'stays.' ~ end ~ '_ratio * stays.to_ratio_unit' %}
        {{ casemix.join_band(end ~ '_band', "'urea_creatinine_ratio'", 'stays.ratio_unit', 'case when ' ~ ratio ~ ' > 1e5 then 1e5 else ' ~ ratio ~ ' end') }}
        {%- endfor %}
    )

    select
        *,
        case when is_known then {% for test in tests %}{{ test }}_part + {% endfor %}ratio_part end as laps,
        {%- for test in tests %}
        case when is_known then {{ test }}_part end as {{ test }}_points,
        {%- endfor %}
        case when is_known then ratio_part end as urea_creatinine_ratio_points,
        case when is_known then ratio end as urea_creatinine_ratio,
        case when has_labs then cast(results as integer) end as result_count
    from parts
{% endmacro %}
