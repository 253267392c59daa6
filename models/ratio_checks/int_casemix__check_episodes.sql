{{ config(enabled=casemix.is_enabled()) }}

-- The stays that a check leaves out. An episode goes whole, wherever its palliative care was coded.
{% set diagnoses = ref('stg_casemix__diagnoses') %}

with codes as (
    {{ casemix.distinct_codes(diagnoses, 'diagnoses') }}
),

palliative_codes as (
    {{ casemix.match_codes('codes', casemix.code_lists(['palliative_care_codes']), []) }}
),

palliative as (
    select distinct episodes.episode_id
    from {{ diagnoses }} as diagnoses
    inner join palliative_codes on {{ casemix.same_code('diagnoses', 'palliative_codes') }}
    inner join {{ ref('casemix__episodes') }} as episodes on diagnoses.encounter_id = episodes.encounter_id
),

marked as (
    select
        episodes.encounter_id,
        palliative.episode_id is not null as is_palliative,
        episodes.has_traced_transfer or episodes.is_untraced_transfer or episodes.is_unfollowed as is_transfer,
        episodes.is_traced_transfer
    from {{ ref('casemix__episodes') }} as episodes
    left join palliative on episodes.episode_id = palliative.episode_id
)

select * from marked
where is_palliative or is_transfer
