{{ config(enabled=casemix.is_enabled()) }}

-- Everything that a model of stays may name. macros/risk/features.sql says what each column depends on.
-- depends_on: {{ ref('int_casemix__quality_gate') }}
with infarctions as (
    select
        encounter_id,
        min(category) as site
    from {{ casemix.matched_rows(
        '(select encounter_id, principal_code_system as code_system, principal_code as code from '
        ~ ref('casemix__diagnosis_groups') ~ ')', 'diagnoses', casemix.code_set('infarction')
    ) }} as matches
    group by encounter_id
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
    {% for score in ['charlson_index', 'charlson_quan', 'charlson_deyo'] %}
        charlson.{{ score }},
    {% endfor %}
    charlson.age_points as charlson_age_points,
    charlson.charlson_index is not null as has_readable_diagnoses,
    elixhauser.elixhauser_van_walraven,
    elixhauser.elixhauser_swiss,
    elixhauser.elixhauser_count,
    {% for condition in casemix.conditions().elixhauser.names %}
        elixhauser.{{ condition }} as elixhauser_{{ condition }},
    {% endfor %}
    {% for name in casemix.own_code_sets() %}
        code_sets.{{ casemix.identifier(name) }},
    {% endfor %}
    case when lost_labs.encounter_id is null then laps.laps end as laps,
    case
        when lost_labs.encounter_id is not null then null
        when index_days.index_at is null then laps.laps
        else index_days.laps
    end as laps_index_day,
    coalesce(index_days.is_readable, true) as has_readable_procedures,
    pimr.pimr,
    impossible.encounter_id is not null as is_impossible,
    follow_up.patient_key,
    follow_up.died_on,
    follow_up.known_until,
    follow_up.follow_up_ends,
    follow_up.is_index_discharge,
    follow_up.has_short_history
from {{ ref('casemix__encounters') }} as encounters
{% for alias, name in {
    'diagnosis_groups': 'casemix__diagnosis_groups',
    'charlson': 'casemix__charlson',
    'elixhauser': 'casemix__elixhauser',
    'code_sets': 'casemix__code_set_scores',
    'laps': 'casemix__laps',
    'pimr': 'casemix__pimr',
    'index_days': 'int_casemix__index_days',
    'follow_up': 'int_casemix__follow_up',
}.items() %}
    left join {{ ref(name) }} as {{ alias }} on encounters.encounter_id = {{ alias }}.encounter_id
{% endfor %}
left join lost_labs on encounters.encounter_id = lost_labs.encounter_id
left join impossible on encounters.encounter_id = impossible.encounter_id
left join infarctions on encounters.encounter_id = infarctions.encounter_id
