{{ config(enabled=casemix.is_enabled()) }}

-- The results that LAPS cannot use, the tests that it does not know, and the stays for which it has no result.
{% set labs = ref('stg_casemix__labs') %}
{% set contents = ref('int_casemix__stay_contents') %}
{% set laps_tests = casemix.laps_tests() %}

-- To save time, only the windows whose LAPS is null are scored again: at admission, or else on the index day.
with unscored_windows as (
    select
        windows.encounter_id,
        windows.patient_id,
        windows.opens_at,
        windows.closes_at
    from {{ casemix.admission_windows(ref('casemix__encounters')) }} as windows
    inner join {{ ref('casemix__laps') }} as laps on windows.encounter_id = laps.encounter_id
    where laps.laps is null and laps.result_count > 0

    union all

    select
        index_days.encounter_id,
        index_days.patient_id,
        index_days.opens_at,
        index_days.closes_at
    from {{ ref('int_casemix__index_days') }} as index_days
    inner join {{ ref('casemix__laps') }} as laps on index_days.encounter_id = laps.encounter_id
    where index_days.laps is null and index_days.opens_at is not null and laps.laps is not null
),

results as (
    select
        lab_points.*,
        count(case when lab_points.points is null then 1 end) over (partition by lab_points.encounter_id)
            as results_without_points
    from ({{ casemix.lab_points(labs, 'unscored_windows') }}) as lab_points
    where not lab_points.is_zero
),

-- A result without points makes LAPS null. Where a stay has no such result, the cause is a censored one, such as <135,
-- that leaves in doubt the points of its test, or those of the ratio of urea to creatinine.
causes as (
    select
        results.*,
        case
            when {{ casemix.is_unreadable('results', ['collected_at']) }} then 'unreadable_collected_at'
            when results.collected_at is null then 'missing_collected_at'
            when results.value is null then 'unreadable_value'
            when results.scored_unit is null then 'unknown_unit'
            when results.comparator is not null then 'censored_value'
            else 'impossible_value'
        end as problem,
        -- If a file's columns are shifted, the unit may be a patient's name, which must not reach the job's log.
        case
            when results.scored_unit is not null or {{ casemix.looks_like_unit('results.clean_unit') }}
                then '"' || {{ casemix.replace_matches('results.unit', '[{].*[}]') }} || '"'
            else 'text that is no unit'
        end as shown_unit
    from results
    where
        results.points is null
        or (results.results_without_points = 0 and results.points < results.most_points)
        or (
            results.results_without_points = 0
            and results.comparator is not null and results.measure in ('urea', 'creatinine')
        )
),

unusable_results as (
    select
        problem,
        encounter_id,
        measure || case when problem in ('unknown_unit', 'impossible_value') then ' in ' || shown_unit else '' end
            as detail,
        coalesce(comparator, '') || {{ casemix.cast_to('text', 'value') }} || ' ' || unit as value
    from causes
),

zeros as (
    select * from {{ labs }}
    where value = 0
),

placeholder_value as (
    select
        results.encounter_id,
        results.measure as detail,
        0 as value
    from ({{ casemix.lab_points('zeros', casemix.admission_windows(ref('casemix__encounters'))) }}) as results
    inner join {{ ref('casemix__laps') }} as laps on results.encounter_id = laps.encounter_id
    where {{ casemix.is_placeholder_result('results', 'laps') }}
),

spelling_counts as (
    select
        test,
        unit,
        count(*) as row_count
    from {{ labs }}
    group by test, unit
),

spellings as (
    {{ casemix.lab_spellings('spelling_counts') }}
),

tests as (
    select
        spellings.measure,
        spellings.measure in ({{ casemix.literals(laps_tests) }}) as is_known,
        sum(spelling_counts.row_count) as row_count
    from spelling_counts
    inner join spellings on spelling_counts.test = spellings.test and spelling_counts.unit = spellings.unit
    group by spellings.measure
),

-- A rare test may be a patient's name in the wrong column, so the log gets only a LOINC code or a name such as s-na.
unknown_test as (
    select
        case
            when row_count >= 50 then measure
            when {{ casemix.matches('measure', '^([0-9]{1,6}-[0-9]|([a-z]-)?[a-z]{1,12}[0-9]?)$') }} then measure
        end as detail,
        measure as value,
        row_count
    from tests
    where not is_known
),

test_never_seen as (
    select
        laps_tests.measure as detail,
        0 as row_count
    from ({{ casemix.constant_rows({'measure': 'text'}, laps_tests | batch(1) | list) }}) as laps_tests
    left join tests as seen on laps_tests.measure = seen.measure
    where seen.measure is null and exists (select 1 from tests)
),

lab_totals as (
    select
        sum(row_count) as lab_rows,
        count(case when is_known then 1 end) as known_tests
    from tests
),

stay_totals as (
    select
        count(case when has_labs then 1 end) as stays_with_labs,
        count(case when has_laps_results then 1 end) as stays_with_results
    from {{ contents }}
),

stays_without_results as (
    select
        contents.encounter_id,
        lab_totals.*,
        stay_totals.*
    from {{ contents }} as contents
    cross join lab_totals
    cross join stay_totals
    where contents.could_have_laps and not contents.has_laps_results
),

-- This rule and the next need 10 rows of labs, since fewer could by chance all be of other tests or times.
no_known_test as (
    select encounter_id from stays_without_results
    where lab_rows >= 10 and known_tests = 0
),

none_in_window as (
    select encounter_id from stays_without_results
    where lab_rows >= 10 and known_tests > 0 and stays_with_labs > 0 and stays_with_results = 0
),

unmeasured as (
    select encounter_id from stays_without_results
    where stays_with_results > 0
)

{{ casemix.findings(['unusable_results'], 'labs', columns=['problem', 'encounter_id', 'detail', 'value']) }}
union all
{{ casemix.findings(['placeholder_value'], 'labs', columns=['encounter_id', 'detail', 'value']) }}
union all
{{ casemix.findings(['unknown_test'], 'labs', columns=['detail', 'value', 'row_count']) }}
union all
{{ casemix.findings(['test_never_seen'], 'labs', columns=['detail', 'row_count']) }}
union all
{{ casemix.findings(['no_known_test', 'none_in_window', 'unmeasured'], 'labs') }}
