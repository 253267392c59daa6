{{ config(enabled=casemix.is_enabled()) }}

-- Everything that a model of surgeries may name: the features of the stay, and those of the operation.
{% set all_surgery = casemix.setting('all_surgery') | lower %}
{% set stays = ref('int_casemix__features') %}
{% set stay_columns = casemix.columns_of(stays) if casemix.is_built(stays) else {} %}
{% set perioperative_scores = casemix.wide_columns(['charlson', 'charlson_deyo']).scores %}
{% set abdominal_procedures = [
    'nephrectomy', 'colectomy', 'hysterectomy', 'hepatectomy', 'cystectomy', 'pancreatectomy', 'enterectomy',
    'oophorectomy', 'splenectomy', 'jejunostomy', 'enterostomy', 'adrenalectomy', 'gastrectomy',
    'pelvic_exenteration', 'enteroenterostomy',
] %}

with procedures as (
    select
        surgery_id,
        {% for name in abdominal_procedures %}
            max(case when category = '{{ name }}' then 1 else 0 end) as {{ name }},
        {% endfor %}
        count(*) - count(category) as unreadable,
        max(case when category <> 'other' then 1 else 0 end) as any_abdominal
    from {{ ref('int_casemix__surgery_procedures') }}
    group by surgery_id
)

select
    surgeries.surgery_id,
    surgeries.encounter_id,
    {% for name, column in stay_columns.items() if name not in ['encounter_id', 'unreadable_columns'] %}
        {{ 'scores' if name in perioperative_scores else 'stays' }}.{{ column.sql }},
    {% endfor %}
    surgeries.started_at,
    surgeries.ended_at,
    cast(surgeries.started_at as date) as surgery_date,
    cast(surgeries.asa_class as integer) as asa_class,
    surgeries.is_emergency,
    surgeries.bmi,
    surgeries.start_location,
    surgeries.blood_loss_ml,
    surgeries.extended_pacu,
    surgeries.destination,
    surgeries.day6_location,
    case
        when surgeries.bmi < 18.5 then 'under 18.5'
        when surgeries.bmi < 25 then '18.5 to 25'
        when surgeries.bmi < 30 then '25 to 30'
        when surgeries.bmi < 35 then '30 to 35'
        when surgeries.bmi < 40 then '35 to 40'
        when surgeries.bmi >= 40 then '40 and over'
    end as bmi_group,
    {% for name in abdominal_procedures %}
        coalesce(procedures.{{ name }}, 0) as {{ name }},
    {% endfor %}
    coalesce(procedures.any_abdominal, 0) = 1 or {{ all_surgery }} as is_eligible,
    surgeries.ended_at is not null or not {{ casemix.is_present('surgeries.ended_at') }} as has_ended,
    {{ casemix.dialect_sql('days_between', 'surgeries.started_at', 'stays.died_on') }} as days_to_death,
    scores.surgical_apgar,
    case
        when scores.surgical_apgar <= 5 then '5 or under' else {{ casemix.cast_to('text', 'scores.surgical_apgar') }}
    end as apgar_group,
    scores.s_mpm,
    scores.pospom,
    coalesce(stays.unreadable_columns, '') || coalesce(surgeries.unreadable_columns, '')
    || case
        when procedures.unreadable > 0 and procedures.any_abdominal = 0 and not {{ all_surgery }}
            then ' eligibility procedures '
        when procedures.unreadable > 0 then ' procedures '
        else ''
    end as unreadable_columns
from {{ ref('stg_casemix__surgeries') }} as surgeries
inner join {{ ref('casemix__surgery_scores') }} as scores on surgeries.surgery_id = scores.surgery_id
inner join {{ stays }} as stays on surgeries.encounter_id = stays.encounter_id
left join procedures on surgeries.surgery_id = procedures.surgery_id
