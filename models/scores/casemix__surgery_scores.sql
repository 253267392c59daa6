{{ config(enabled=casemix.is_enabled()) }}

{% set diagnoses = ref('int_casemix__surgery_diagnoses') %}

with surgeries as (
    select * from {{ ref('stg_casemix__surgeries') }}
),

points as (
    select * from {{ casemix.lookup_table('casemix_surgery_points') }}
),

charlson as (
    {{ casemix.wide_scores(['charlson', 'charlson_deyo'], diagnoses, ref('casemix__encounters')) }}
),

diagnosis_codes as (
    {{ casemix.distinct_codes(diagnoses, 'diagnoses') }}
),

pospom_matches as (
    {{ casemix.diagnosed_conditions(
        diagnoses, 'diagnosis_codes', casemix.code_lists(['pospom']), ref('casemix__encounters')
    ) }}
),

-- An operation is classed by its gravest procedure, and has no class if one cannot be read.
-- One that has no class of its own, such as a transfusion, speaks only where there is no other.
procedure_points as (
    select
        {% for score in ['s_mpm', 'pospom'] %}
            {% set of_score = "points.score = '" ~ score ~ "_procedure'" %}
            coalesce(
                max(case when {{ of_score }} and points.category <> 'other' then points.points end),
                max(case when {{ of_score }} then points.points end)
            ) as {{ score }},
        {% endfor %}
        procedures.surgery_id
    from {{ ref('int_casemix__surgery_procedures') }} as procedures
    left join points on procedures.category = points.category
    group by procedures.surgery_id
    having count(procedures.category) = count(*)
),

condition_points as (
    select
        conditions.encounter_id,
        sum(points.points) as pospom
    from ({{ casemix.stay_conditions('pospom_matches') }}) as conditions
    inner join {{ casemix.condition_rules() }} as rules on conditions.condition_id = rules.condition_id
    inner join points on rules.category = points.category
    where points.score = 'pospom_condition'
    group by conditions.encounter_id
),

parts as (
    select
        surgeries.surgery_id,
        surgeries.encounter_id,
        vitals.lowest_mean_pressure,
        vitals.lowest_heart_rate,
        charlson.charlson_index,
        charlson.charlson_quan,
        charlson.charlson_deyo,
        blood_loss.points as blood_loss_points,
        mean_pressure.points as mean_pressure_points,
        heart_rate.points as heart_rate_points,
        asa.points as asa_points,
        age.points as age_points,
        case when surgeries.is_emergency then 1 when not surgeries.is_emergency then 0 end as emergency_points,
        case when charlson.charlson_index is not null then coalesce(condition_points.pospom, 0) end as history_points,
        procedure_points.s_mpm as s_mpm_procedure_points,
        procedure_points.pospom as pospom_procedure_points
    from surgeries
    left join {{ ref('casemix__encounters') }} as encounters on surgeries.encounter_id = encounters.encounter_id
    left join charlson on surgeries.encounter_id = charlson.encounter_id
    left join {{ ref('int_casemix__lowest_vitals') }} as vitals on surgeries.surgery_id = vitals.surgery_id
    left join procedure_points on surgeries.surgery_id = procedure_points.surgery_id
    left join condition_points on surgeries.encounter_id = condition_points.encounter_id
    {{ casemix.join_band('blood_loss', "'apgar_blood_loss'", "'ml'", 'surgeries.blood_loss_ml') }}
    {{ casemix.join_band('mean_pressure', "'apgar_mean_pressure'", "'mmhg'", 'vitals.lowest_mean_pressure') }}
    {{ casemix.join_band('heart_rate', "'apgar_heart_rate'", "'/min'", 'vitals.lowest_heart_rate') }}
    {{ casemix.join_band('asa', "'s_mpm_asa'", "'class'", 'cast(surgeries.asa_class as integer)') }}
    {{ casemix.join_band('age', "'pospom_age'", "'years'", 'encounters.age_years') }}
)

select
    surgery_id,
    encounter_id,
    blood_loss_points + mean_pressure_points + heart_rate_points as surgical_apgar,
    asa_points + s_mpm_procedure_points + emergency_points as s_mpm,
    cast(age_points + history_points + pospom_procedure_points as integer) as pospom,
    blood_loss_points,
    mean_pressure_points,
    heart_rate_points,
    lowest_mean_pressure,
    lowest_heart_rate,
    charlson_index,
    charlson_quan,
    charlson_deyo
from parts
