{{ config(enabled=casemix.is_enabled()) }}

-- Everything that a model of stays may name. python/casemix/specs/features.yml says what each depends on.
-- depends_on: {{ ref('int_casemix__quality_gate') }}
with principals as (
    select
        encounter_id,
        principal_code_system as code_system,
        principal_code as code
    from {{ ref('casemix__diagnosis_groups') }}
),

principal_codes as (
    {{ casemix.distinct_codes('principals', 'diagnoses') }}
),

infarct_sites as (
    {{ casemix.match_codes('principal_codes', casemix.code_lists(['infarction']), ['category']) }}
),

infarctions as (
    select
        principals.encounter_id,
        min(sites.category) as site
    from principals
    inner join infarct_sites as sites on {{ casemix.same_code('principals', 'sites') }}
    group by principals.encounter_id
),

-- These stays' results never reached them, so their LAPS would pass as normal.
lost_labs as (
    select distinct encounter_id
    from {{ ref('casemix__data_quality_rows') }}
    where
        source_table = 'labs'
        and problem in (
            'gone_missing', 'no_known_test', 'none_in_window', 'identifier_differs', 'identifiers_do_not_match'
        )
),

impossible as (
    select distinct encounter_id from {{ ref('int_casemix__impossible_stays') }}
)

select
    encounters.*,
    encounters.age_years * encounters.age_years as age_squared,
    case when encounters.admission_type = 'emergent' then 1 else 0 end as is_emergent,
    case when encounters.service = 'surgical' then 1 else 0 end as is_surgical,
    cast(encounters.discharged_at as date) as discharge_date,
    diagnosis_groups.diagnosis_group,
    diagnosis_groups.body_system,
    {{ casemix.code_label('diagnosis_groups.principal_code_system', 'diagnosis_groups.principal_code') }}
        as principal_code,
    {{ casemix.code_label('diagnosis_groups.principal_code_system', 'substr(diagnosis_groups.principal_code, 1, 3)') }}
        as principal_category,
    infarctions.site as infarct_site,
    {% for score in casemix.index_catalog() %}
        indices.{{ casemix.identifier(score) }},
    {% endfor %}
    {% for condition in casemix.wide_columns(['elixhauser']).flags.values() %}
        elixhauser.{{ condition }} as elixhauser_{{ condition }},
    {% endfor %}
    indices.charlson_age_points,
    indices.has_readable_diagnoses,
    indices.has_readable_procedures,
    case when lost_labs.encounter_id is null then laps.laps end as laps,
    case
        when lost_labs.encounter_id is not null then null
        when index_days.index_at is null then laps.laps
        else index_days.laps
    end as laps_index_day,
    pimr.pimr,
    impossible.encounter_id is not null as is_impossible,
    episodes.place_in_episode,
    episodes.died_in_episode,
    episodes.episode_ended_at,
    episodes.is_last_episode,
    episodes.is_traced_transfer or episodes.is_untraced_transfer as is_transfer_received,
    episodes.is_impossible as is_impossible_in_episode,
    case when episodes.is_untraced_transfer then 'yes' else 'no' end as untraced_transfer,
    follow_up.patient_key,
    follow_up.died_on,
    follow_up.known_until,
    follow_up.follow_up_ends,
    follow_up.is_index_discharge,
    follow_up.has_short_history
from {{ ref('casemix__encounters') }} as encounters
{% for alias, name in {
    'diagnosis_groups': 'casemix__diagnosis_groups',
    'indices': 'int_casemix__indices',
    'elixhauser': 'casemix__elixhauser',
    'laps': 'casemix__laps',
    'pimr': 'casemix__pimr',
    'index_days': 'int_casemix__index_days',
    'follow_up': 'int_casemix__follow_up',
    'episodes': 'casemix__episodes',
}.items() %}
    left join {{ ref(name) }} as {{ alias }} on encounters.encounter_id = {{ alias }}.encounter_id
{% endfor %}
left join lost_labs on encounters.encounter_id = lost_labs.encounter_id
left join impossible on encounters.encounter_id = impossible.encounter_id
left join infarctions on encounters.encounter_id = infarctions.encounter_id
