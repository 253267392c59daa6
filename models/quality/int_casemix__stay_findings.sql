{{ config(enabled=casemix.is_enabled()) }}

-- What is wrong with a stay as a whole.
{% set stays = ref('casemix__encounters') %}
{% set has_diagnoses = casemix.is_present('diagnoses') %}
{% set has_labs = casemix.is_present('labs') %}
{% set admitted_on = 'cast(admitted_at as date)' %}
{% set discharged_on = 'cast(discharged_at as date)' %}

{% set rules = {
    'impossible_age': 'age_years is null and birth_date is not null and admitted_at is not null',
    'discharge_before_admission': 'discharged_at < admitted_at and discharged_at <> ' ~ casemix.cast_to('timestamp', admitted_on),
    'contradictory_death': 'death_date >= ' ~ admitted_on ~ ' and case when died_in_hospital then '
        ~ casemix.dialect_sql('days_between', 'discharged_at', 'death_date') ~ ' not between -1 and 1'
        ~ ' when not died_in_hospital then death_date < ' ~ discharged_on ~ ' end',
    'admission_without_time_of_day': has_labs ~ ' and admitted_at is not null and admitted_at_is_date',
} %}
{% for problem, column, condition in [
    ['no_admission_time', 'admitted_at', has_labs],
    ['missing_age_years', 'age_years', '(birth_date is null or admitted_at is null)'],
    ['missing_died_in_hospital', 'died_in_hospital', 'true'],
    ['missing_discharged_at', 'discharged_at', 'true'],
    ['missing_facility_id', 'facility_id', 'true'],
    ['missing_admission_type', 'admission_type', 'true'],
] %}
    {% do rules.update({problem: [
        column ~ ' is null', 'not ' ~ casemix.is_unreadable('stays', [column]),
        casemix.is_present('encounters.' ~ column), condition,
    ] | join(' and ')}) %}
{% endfor %}

with deaths as (
    select
        stays.encounter_id,
        stays.admitted_at,
        stays.death_date,
        stays.died_in_hospital,
        follow_up.died_on,
        count(case when stays.died_in_hospital then 1 end) over (partition by follow_up.patient_key) as fatal_stays
    from {{ stays }} as stays
    inner join {{ ref('int_casemix__follow_up') }} as follow_up on stays.encounter_id = follow_up.encounter_id
    where follow_up.died_on is not null or stays.died_in_hospital
),

-- Without an error of its own, a stay with diagnoses can have lost its scores only to the lookback.
unscored as (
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
)

{{ casemix.unreadable_findings('encounters', stays) }}
union all
{{ casemix.findings_where('encounters', stays ~ ' as stays', rules) }}
union all
{{ casemix.findings_where('encounters', 'deaths', {
    'death_before_admission': 'death_date < ' ~ admitted_on ~ ' or died_on < ' ~ admitted_on,
    'died_twice': 'died_in_hospital and fatal_stays > 1',
}) }}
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
