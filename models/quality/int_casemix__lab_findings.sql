{{ config(enabled=casemix.is_enabled()) }}

-- Why LAPS is null, and whether the labs say anything at all. Only the results of unscored stays are read again.
{% set labs = ref('stg_casemix__labs') %}
{% set contents = ref('int_casemix__stay_contents') %}
{% set laps_tests = casemix.laps_tests() %}

with spelling_counts as (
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

unscored_windows as (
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
        count(case when lab_points.points is null then 1 end) over (partition by lab_points.encounter_id) as unusable
    from ({{ casemix.lab_points(labs, 'unscored_windows') }}) as lab_points
    where not lab_points.is_zero
),

-- If every result has points, a censored one has left open its test, or the ratio of urea to creatinine.
unusable_results as (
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
        -- A column that has slipped can put a name here, and details reach the job's log.
        case
            when results.scored_unit is not null or {{ casemix.looks_like_unit('results.clean_unit') }}
                then '"' || {{ casemix.replace_matches('results.unit', '[{].*[}]') }} || '"'
            else 'text that is no unit'
        end as shown_unit
    from results
    where
        results.points is null
        or (results.unusable = 0 and results.points < results.most_points)
        or (results.unusable = 0 and results.comparator is not null and results.measure in ('urea', 'creatinine'))
),

zeros as (
    select * from {{ labs }}
    where value = 0
),

placeholders as (
    select results.*
    from ({{ casemix.lab_points('zeros', casemix.admission_windows(ref('casemix__encounters'))) }}) as results
    inner join {{ ref('casemix__laps') }} as laps on results.encounter_id = laps.encounter_id
    where {{ casemix.is_placeholder_result('results', 'laps') }}
),

unseen_tests as (
    select wanted.measure
    from ({{ casemix.constant_rows({'measure': 'text'}, laps_tests | batch(1) | list) }}) as wanted
    left join tests on wanted.measure = tests.measure
    where tests.measure is null
)

{% set knows_a_test = 'exists (select 1 from tests where is_known)' %}
{# A handful of results may fairly all be of other tests or times. #}
{% set is_an_extract = '(select sum(row_count) from tests) >= 10' %}
{% set has_results = 'exists (select 1 from ' ~ contents ~ ' where laps_results > 0)' %}

{# Details reach the log, so a rare test is named only by a LOINC code or a short name, such as s-na. #}
{% set short_name = '^([0-9]{1,6}-[0-9]|([a-z]-)?[a-z]{1,12}[0-9]?)$' %}
{% set is_a_name = 'row_count >= 50 or ' ~ casemix.matches('measure', short_name) %}

select
    {{ casemix.finding(
        "'labs'", 'problem', value="coalesce(comparator, '') || " ~ casemix.cast_to('text', 'value') ~ " || ' ' || unit",
        detail="measure || case when problem in ('unknown_unit', 'impossible_value') then ' in ' || shown_unit else '' end"
    ) }}
from unusable_results
union all
{{ casemix.findings_where('labs', 'placeholders', {'placeholder_value': 'true'}, detail='measure', value='0') }}
union all
{{ casemix.findings_where(
    'labs', 'tests', {'unknown_test': 'not is_known'}, encounter_id='null',
    detail='case when ' ~ is_a_name ~ ' then measure end', value='measure', row_count='row_count'
) }}
union all
{{ casemix.findings_where(
    'labs', 'unseen_tests', {'test_never_seen': 'exists (select 1 from tests)'},
    encounter_id='null', detail='measure', row_count='0'
) }}
union all
{{ casemix.findings_where('labs', contents, {
    'no_known_test': 'laps_results = 0 and ' ~ is_an_extract ~ ' and not ' ~ knows_a_test,
    'none_in_window': 'laps_results = 0 and ' ~ is_an_extract ~ ' and ' ~ knows_a_test ~ ' and not ' ~ has_results
        ~ ' and exists (select 1 from ' ~ contents ~ ' where labs > 0)',
    'unmeasured': 'laps_results = 0 and ' ~ has_results,
}) }}
