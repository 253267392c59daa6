{{ config(enabled=casemix.is_enabled()) }}

with surgeries as (
    select
        *,
        cast(asa_class as integer) as asa_number
    from {{ ref('stg_casemix__surgeries') }}
),

points as (
    select * from {{ ref('casemix_surgery_points') }}
),

-- An operation is classed by its gravest procedure, and has no class if one cannot be read.
procedure_points as (
    select
        procedures.surgery_id,
        max(case when points.score = 's_mpm_procedure' then points.points end) as s_mpm,
        max(case when points.score = 'pospom_procedure' then points.points end) as pospom
    from {{ ref('int_casemix__surgery_procedures') }} as procedures
    left join points on procedures.category = points.category
    group by procedures.surgery_id
    having count(procedures.category) = count(*)
),

conditions as (
    select distinct
        matches.encounter_id,
        matches.category
    from {{ casemix.matched_diagnoses(casemix.code_set('pospom')) }} as matches
    where matches.encounter_id in (select surgeries.encounter_id from surgeries)
),

condition_points as (
    select
        conditions.encounter_id,
        sum(points.points) as pospom
    from conditions
    inner join points on conditions.category = points.category
    where points.score = 'pospom_condition'
    group by conditions.encounter_id
)

select
    surgeries.surgery_id,
    surgeries.encounter_id,
    blood_loss.points + pressure.points + heart_rate.points as surgical_apgar,
    asa.points + procedure_points.s_mpm
    + case when surgeries.is_emergency then 1 when not surgeries.is_emergency then 0 end as s_mpm,
    cast(
        case
            when charlson.charlson_index is not null
                then age.points + coalesce(condition_points.pospom, 0) + procedure_points.pospom
        end as integer
    ) as pospom,
    blood_loss.points as blood_loss_points,
    pressure.points as mean_pressure_points,
    heart_rate.points as heart_rate_points,
    vitals.lowest_mean_pressure,
    vitals.lowest_heart_rate
from surgeries
left join {{ ref('casemix__encounters') }} as encounters on surgeries.encounter_id = encounters.encounter_id
left join {{ ref('casemix__charlson') }} as charlson on surgeries.encounter_id = charlson.encounter_id
left join {{ ref('int_casemix__lowest_vitals') }} as vitals on surgeries.surgery_id = vitals.surgery_id
left join procedure_points on surgeries.surgery_id = procedure_points.surgery_id
left join condition_points on surgeries.encounter_id = condition_points.encounter_id
{{ casemix.join_band('blood_loss', "'apgar_blood_loss'", "'ml'", 'surgeries.blood_loss_ml') }}
{{ casemix.join_band('pressure', "'apgar_mean_pressure'", "'mmhg'", 'vitals.lowest_mean_pressure') }}
{{ casemix.join_band('heart_rate', "'apgar_heart_rate'", "'/min'", 'vitals.lowest_heart_rate') }}
{{ casemix.join_band('asa', "'s_mpm_asa'", "'class'", 'surgeries.asa_number') }}
{{ casemix.join_band('age', "'pospom_age'", "'years'", 'encounters.age_years') }}
