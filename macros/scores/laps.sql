{# Public. One row for each row of `encounters`: laps, and the points of each test.
   docs/macros.md lists the options. #}
{% macro laps(labs, encounters, columns={}, encounter_columns={}, hours_before=none, hours_after=none, from_arrival=none) %}
    {%- do casemix.check_point_bands() %}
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


{# A bit for each number of points that a test can give, most points first: [[test_number, points, bit]].
   The four lowest bits are kept for laps_in_windows(). #}
{% macro _point_bits(tests) %}
    {% set query = 'select distinct measure, points from ' ~ casemix.point_bands() ~ ' as bands where points > 0' %}
    {% set bits = [] %}
    {% for band in casemix.fetch(ref('casemix', 'casemix_point_bands'), query) | selectattr('measure', 'in', tests) | sort(attribute='points,measure', reverse=true) %}
        {% do bits.append([tests.index(band.measure), band.points | int, 2 ** (loop.index + 3)]) %}
    {% endfor %}
    {% if bits | length > 59 %}
        {% do casemix.fail('casemix_point_bands: LAPS holds at most 59 pairs of a test and its points. Merge some bands.') %}
    {% endif %}
    {{ return(bits) }}
{% endmacro %}


{# A test counts once, at its most points: creatinine 400 scores less than 200. What a stay's results earned is
   collected as the bits of one number, which takes under half the time of an aggregate for each test. #}
{% macro laps_in_windows(results, windows) %}
    {%- set tests = casemix.laps_tests() %}
    {%- set bits = casemix._point_bits(tests) %}
    {%- set urea, creatinine = tests.index('urea'), tests.index('creatinine') %}
    {%- set unreadable, has_si_unit, may_be_higher, may_be_lower = 1, 2, 4, 8 %}
    with windows as (
        select *, opens_at is not null and exists (select 1 from {{ results }} as results) as has_labs
        from {{ windows }} as windows
    ),

    marked as (
        select
            lab_points.encounter_id,
            lab_points.test_number,
            lab_points.si_value,
            case when lab_points.points is null then {{ unreadable }} else coalesce(bits.point_bit, 0) end
            + case
                when lab_points.test_number not in ({{ urea }}, {{ creatinine }}) then 0
                else case when lab_points.scored_unit = 'mg/dl' then 0 else {{ has_si_unit }} end + case
                    when lab_points.comparator is null then 0
                    when (lab_points.comparator like '>%') = (lab_points.test_number = {{ urea }}) then {{ may_be_higher }}
                    else {{ may_be_lower }}
                end
            end as mask
        from ({{ casemix.lab_points(results, 'windows') }}) as lab_points
        left join ({{ casemix.constant_rows({'test_number': 'integer', 'points': 'integer', 'point_bit': 'bigint'}, bits) }}) as bits
            on lab_points.test_number = bits.test_number and lab_points.points = bits.points
    ),

    collected as (
        select
            encounter_id,
            {{ casemix.dialect_sql('bit_or', 'mask') }} as mask,
            count(*) as result_count,
            max(case when test_number = {{ urea }} then si_value end)
                / nullif(min(case when test_number = {{ creatinine }} then si_value end), 0) as si_ratio
        from marked
        group by encounter_id
    ),

    {# In mg/dL: creatinine is 88.4 umol/L, and urea nitrogen 0.357 mmol/L. #}
    stays as (
        select
            windows.encounter_id,
            windows.has_labs,
            collected.mask,
            collected.result_count,
            case when {{ casemix.has_bit('mask', has_si_unit) }} then 'si' else 'us' end as ratio_unit,
            case when {{ casemix.has_bit('mask', has_si_unit) }} then si_ratio else si_ratio * 88.4 / 0.357 end as ratio
        from windows
        left join collected on windows.encounter_id = collected.encounter_id
    ),

    parts as (
        select
            stays.encounter_id,
            {%- for test in tests %}
            case
                {%- for number, points, bit in bits if tests[number] == test %}
                when {{ casemix.has_bit('mask', bit) }} then {{ points }}
                {%- endfor %}
                when true then 0
            end as points_{{ loop.index0 }},
            {%- endfor %}
            coalesce(bands.points, 0) as ratio_points,
            stays.ratio,
            case when stays.has_labs then cast(coalesce(stays.result_count, 0) as integer) end as result_count,
            case
                when {{ casemix.has_bit('mask', unreadable) }} then false
                when {{ casemix.has_bit('mask', may_be_higher) }} and not bands.holds_above then false
                when {{ casemix.has_bit('mask', may_be_lower) }} and not bands.holds_below then false
                else stays.has_labs
            end as is_known
        from stays
        {{ casemix.join_band('bands', "'urea_creatinine_ratio'", 'stays.ratio_unit', 'stays.ratio') }}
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
