{{ config(enabled=casemix.is_enabled()) }}

-- What is wrong with a stay as a whole.
{% set stays = ref('casemix__encounters') %}
{% set has_diagnoses = casemix.is_present('diagnoses') %}
{% set is_dated = casemix.is_present('encounters.discharged_at') %}
{% set has_labs = casemix.is_present('labs') %}

{% set rules = {
    'impossible_age': 'age_years is null and birth_date is not null and admitted_at is not null',
    'contradictory_death': 'died_in_hospital and death_date >= cast(admitted_at as date) and '
        ~ casemix.dialect_sql('days_between', 'discharged_at', 'death_date') ~ ' not between -1 and 1',
    'admission_without_time_of_day': has_labs ~ ' and admitted_at is not null and admitted_at_is_date',
} %}
{% for problem, column, condition in [
    ['no_admission_time', 'admitted_at', has_labs],
    ['missing_age_years', 'age_years', '(birth_date is null or admitted_at is null)'],
    ['missing_died_in_hospital', 'died_in_hospital', '(discharged_at is not null or not ' ~ is_dated ~ ')'],
    ['missing_discharged_at', 'discharged_at', 'true'],
    ['missing_facility_id', 'facility_id', 'true'],
    ['missing_admission_type', 'admission_type', 'true'],
] %}
    {% do rules.update({problem: [
        column ~ ' is null', 'not ' ~ casemix.is_unreadable('stays', [column]),
        casemix.is_present('encounters.' ~ column), condition,
    ] | join(' and ')}) %}
{% endfor %}

-- Without an error of its own, a stay with diagnoses can have lost its scores only to the lookback.
with unscored as (
    select contents.encounter_id
    from {{ ref('int_casemix__stay_contents') }} as contents
    inner join {{ ref('casemix__charlson') }} as charlson on contents.encounter_id = charlson.encounter_id
    where charlson.charlson_index is null and contents.diagnoses > 0
    {{ dbt.except() }}
    select key_value as encounter_id
    from {{ ref('int_casemix__tallies') }}
    where
        source_table = 'diagnoses'
        and (
            unreadable_columns is not null
            or problem in ('unknown_code_system', 'code_too_short', 'code_does_not_fit_system')
        )
),

by_prefix as (
    select * from {{ ref('casemix__diagnosis_groups') }}
    where principal_code_system = 'icd10cm' and match_type = 'prefix'
),

-- The seventh character says when care was given, and no new code differs from an old one in that alone.
newer_codes as (
    select codes.principal_code
    from (select distinct principal_code from by_prefix) as codes
    inner join {{ ref('casemix_icd10cm_codes') }} as known on substr(codes.principal_code, 1, 3) = known.category
    where ' ' || known.endings not like '% .' || substr(codes.principal_code, 4, 3) || '%'
)

{{ casemix.column_findings('unreadable', 'encounters', stays) }}
{% for table in ['encounters', 'procedures', 'surgeries'] %}
    union all
    {{ casemix.column_findings('placeholder', table, stays if loop.first else ref('stg_casemix__' ~ table)) }}
{% endfor %}
union all
{{ casemix.findings_where('encounters', stays ~ ' as stays', rules) }}
union all
select {{ casemix.finding("'encounters'", 'problem') }}
from {{ ref('int_casemix__impossible_stays') }}
union all
{{ casemix.findings_where('diagnoses', 'by_prefix', {
    'code_newer_than_map': 'principal_code in (select principal_code from newer_codes)',
}, value='principal_code') }}
union all
{{ casemix.findings_where('encounters', ref('int_casemix__follow_up'), {
    'missing_followed_until': 'lacks_follow_up and ' ~ casemix.is_present('encounters.followed_until'),
}) }}
union all
{{ casemix.findings_where('diagnoses', ref('int_casemix__stay_contents'), {
    'no_diagnoses': 'diagnoses = 0 and ' ~ has_diagnoses,
    'no_principal_diagnosis': 'diagnoses > 0 and principals = 0 and ' ~ casemix.is_present('diagnoses.is_principal'),
    'several_principal_diagnoses': 'has_several_principals',
}) }}
union all
{{ casemix.findings_where('diagnoses', 'unscored', {'unreadable_earlier_stay': 'true'}) }}
union all
{{ casemix.findings_where('procedures', ref('int_casemix__index_procedures'), {
    'not_in_cci': "is_readable and clean_system <> 'cci'",
}) }}
