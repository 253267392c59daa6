{{ config(enabled=casemix.is_enabled()) }}

-- For each test of LAPS, the share of stays that have it, and its level. A point of LAPS is about 0.03 in log odds.
with results as (
    select
        encounter_id,
        measure as test,
        points,
        case
            when points is null or comparator is not null or least_si_value <= 0 then null
            when measure = 'hematocrit' and least_si_value > 1 then least_si_value / 100 -- A percentage with no unit.
            else least_si_value
        end as si_value
    from (
        {{ casemix.lab_points(ref('stg_casemix__labs'), casemix.admission_windows(ref('casemix__encounters'))) }}
    ) as lab_points
    where not is_zero
),

stay_tests as (
    select
        encounter_id,
        test,
        max(points) as points,
        avg(ln(si_value)) as log_value
    from results
    group by encounter_id, test
),

stays as (
    select feed.*
    from {{ ref('int_casemix__feed_stays') }} as feed
    inner join {{ ref('int_casemix__stay_contents') }} as contents on feed.encounter_id = contents.encounter_id
    where contents.could_have_laps
),

cells as (
    select
        facility_id,
        month_start,
        among,
        case_mix,
        count(*) as stays,
        sum(weight) as weight,
        sum(weight * weight) as squares
    from stays
    group by facility_id, month_start, among, case_mix
),

tested as (
    select
        stays.facility_id,
        stays.month_start,
        stays.among,
        stays.case_mix,
        stay_tests.test,
        sum(stays.weight) as weight,
        sum(stays.weight * stay_tests.points) as points,
        count(stay_tests.log_value) as level_stays,
        sum(case when stay_tests.log_value is not null then stays.weight end) as level_weight,
        sum(case when stay_tests.log_value is not null then stays.weight * stays.weight end) as level_squares,
        sum(stays.weight * stay_tests.log_value) as level_total
    from stay_tests
    inner join stays on stay_tests.encounter_id = stays.encounter_id
    group by stays.facility_id, stays.month_start, stays.among, stays.case_mix, stay_tests.test
),

earned as (
    select
        test,
        sum(points) / sum(weight) as mean_points
    from tested
    group by test
),

-- A lost result takes away the points that the test usually earns. One in a wrong unit may earn the most that it can.
tests as (
    select
        bands.measure as test,
        0.03 * coalesce(max(earned.mean_points), max(bands.points) / 4.0) as effect_of_loss,
        0.03 * max(bands.points) as effect_of_unit
    from {{ casemix.point_bands() }} as bands
    left join earned on bands.measure = earned.test
    where bands.measure in ({{ casemix.literals(casemix.laps_tests()) }})
    group by bands.measure
),

-- Every cell has every test. This is a union and not a join, which PostgreSQL would make on the test alone.
{% set keys = 'facility_id, month_start, among, case_mix, test' %}
{% set levels = ['level_stays', 'level_weight', 'level_squares', 'level_total'] %}
parts as (
    select
        cells.*,
        tests.test,
        {% for name in levels %}
            0 as {{ name }},
        {% endfor %}
        0 as tested_weight
    from cells
    cross join tests
    union all
    select
        facility_id,
        month_start,
        among,
        case_mix,
        0 as stays,
        0 as weight,
        0 as squares,
        test,
        {% for name in levels %}
            {{ name }},
        {% endfor %}
        weight as tested_weight
    from tested
),

sums as (
    select
        {% for name in ['stays', 'weight', 'squares', 'tested_weight'] + levels %}
            sum({{ name }}) as {{ name }},
        {% endfor %}
        {{ keys }}
    from parts
    group by {{ keys }}
),

every_test as (
    select
        sums.*,
        tests.effect_of_loss,
        tests.effect_of_unit,
        {{ casemix.share_of_expected('sums') }} as reach
    from sums
    inner join tests on sums.test = tests.test
)

select
    facility_id,
    month_start,
    among,
    case_mix,
    test || '_measured' as measure,
    stays,
    weight,
    squares,
    tested_weight as total,
    weight * reach * effect_of_loss as effect
from every_test

union all

select
    facility_id,
    month_start,
    among,
    case_mix,
    test || '_level' as measure,
    level_stays as stays,
    level_weight as weight,
    level_squares as squares,
    level_total as total,
    level_weight * reach * effect_of_unit * tested_weight / weight as effect
from every_test
where level_stays > 0
