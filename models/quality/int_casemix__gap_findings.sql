{{ config(enabled=casemix.is_enabled()) }}

-- The stays of each facility or month in which far fewer stays than elsewhere have labs, diagnoses or secondary ones.
{% set contents = ref('int_casemix__stay_contents') %}

with lab_gaps as (
    {{ casemix.feed_gaps(contents, could_have='could_have_laps', has='has_laps_results') }}
),

diagnosis_gaps as (
    {{ casemix.feed_gaps(contents, could_have='true', has='has_diagnoses') }}
),

secondary_gaps as (
    {{ casemix.feed_gaps(contents, could_have='has_diagnoses', has='has_secondaries') }}
),

gone_missing as (
    select
        'labs' as source_table,
        stays.encounter_id,
        lab_gaps.gap as detail
    from {{ contents }} as stays
    inner join lab_gaps on {{ casemix.same_feed('stays', 'lab_gaps') }}
    where stays.could_have_laps

    union all

    select
        'diagnoses' as source_table,
        stays.encounter_id,
        diagnosis_gaps.gap as detail
    from {{ contents }} as stays
    inner join diagnosis_gaps on {{ casemix.same_feed('stays', 'diagnosis_gaps') }}
),

secondaries_gone_missing as (
    select
        stays.encounter_id,
        secondary_gaps.gap as detail
    from {{ contents }} as stays
    inner join secondary_gaps on {{ casemix.same_feed('stays', 'secondary_gaps') }}
    where stays.has_diagnoses
)

{{ casemix.findings(['gone_missing'], columns=['source_table', 'encounter_id', 'detail']) }}
union all
{{ casemix.findings(['secondaries_gone_missing'], 'diagnoses', columns=['encounter_id', 'detail']) }}
