{{ config(enabled=casemix.is_enabled()) }}

-- One pass over the diagnoses and procedures serves every index. One that is unknown is null, not 0.
-- depends_on: {{ ref('int_casemix__inputs') }}
{% set diagnoses = ref('stg_casemix__diagnoses') %}
{% set indices = casemix.index_catalog() %}
{% set maximised = indices.values() | selectattr('combine', 'eq', 'max') | map(attribute='score') | list %}
{% set flags = casemix.wide_columns(['charlson', 'elixhauser', 'pediatric']).flags %}

with codes as (
    {{ casemix.distinct_codes(diagnoses, 'diagnoses', with_missing=true) }}
),

totals as (
    {{ casemix.index_totals(casemix.staged_conditions(diagnosis_codes='codes'), indices, flags, maximised) }}
),

diagnosed as (
    {{ casemix.diagnosed_stays(diagnoses, 'codes', ref('casemix__encounters')) }}
),

procedures as (
    select
        encounter_id,
        min(case when is_readable then 1 else 0 end) = 1 as is_readable
    from {{ ref('int_casemix__index_procedures') }}
    group by encounter_id
),

stays as (
    select
        encounters.encounter_id,
        age_bands.points as charlson_age_points,
        coalesce(diagnosed.has_readable_diagnoses, false) as has_readable_diagnoses,
        coalesce(procedures.is_readable, true) as has_readable_procedures
    from {{ ref('casemix__encounters') }} as encounters
    left join diagnosed on encounters.encounter_id = diagnosed.encounter_id
    left join procedures on encounters.encounter_id = procedures.encounter_id
    {{ casemix.join_band('age_bands', "'charlson_age'", "'years'", 'encounters.age_years') }}
)

select
    stays.encounter_id,
    {% for score, index in indices.items() %}
        case
            when
                {{ 'stays.has_readable_diagnoses' if index.on_diagnoses else casemix.is_present('procedures') }}
                {{ 'and stays.has_readable_procedures' if index.on_procedures }}
                then coalesce(totals.{{ casemix.identifier(score) }}, 0)
        end as {{ casemix.identifier(score) }},
    {% endfor %}
    {{ casemix.known_flags(flags, 'stays.has_readable_diagnoses') }}
    stays.charlson_age_points,
    stays.has_readable_procedures,
    stays.has_readable_diagnoses
from stays
left join totals on stays.encounter_id = totals.encounter_id
