{{ config(enabled=casemix.preset_for('encounters') == 'mimic_iv', materialized=casemix.view_where_safe()) }}

-- The hosp module of MIMIC-IV. From files every column is text, so numbers and times are cast before use.
{% set services = casemix.preset_table('services') %}

with admissions as (
    select * from {{ casemix.required_preset_table('admissions') }} as supplied
)

{% if services %}
    -- The service that had the patient at admission. The first one is often entered some hours late, and still counts.
    -- A move to another after admission tells how the stay went, so it does not.
    {% set began_at = casemix.cast_to('timestamp', 'services.transfertime') %}
    , ranked_services as (  -- noqa: LT04
        select
            services.hadm_id,
            upper({{ casemix.filled_text('services.curr_service') }}) as admitting_service,
            row_number() over (
                partition by services.hadm_id
                order by
                    case
                        when {{ began_at }} <= {{ casemix.cast_to('timestamp', 'admissions.admittime') }}
                            then {{ began_at }}
                    end desc nulls last,
                    {{ began_at }} asc nulls last,
                    services.curr_service asc
            ) as preference
        from {{ services }} as services
        inner join admissions on services.hadm_id = admissions.hadm_id
    )
{% endif %}

{% set last_discharge -%}
    max({{ casemix.cast_to('timestamp', 'admissions.dischtime') }}) over (partition by admissions.subject_id)
{%- endset %}
select
    admissions.hadm_id as encounter_id,
    admissions.subject_id as patient_id,
    admissions.edregtime as arrived_at,
    admissions.admittime as admitted_at,
    admissions.dischtime as discharged_at,
    {{ casemix.cast_to('integer', 'patients.anchor_age') }} - {{ casemix.cast_to('integer', 'patients.anchor_year') }}
    + extract(year from {{ casemix.cast_to('timestamp', 'admissions.admittime') }}) as age_years,
    patients.gender as sex,
    admissions.race,
    case
        when admissions.admission_type in ('ELECTIVE', 'SURGICAL SAME DAY ADMISSION') then 'elective'
        when admissions.admission_type is not null then 'emergent'
    end as admission_type,
    {% if services %}
        -- The surgical services are those of the R package ricu.
        case
            when
                services.admitting_service
                in ('SURG', 'CSURG', 'NSURG', 'PSURG', 'TSURG', 'VSURG', 'ORTHO', 'TRAUM', 'ENT', 'DENT')
                then 'surgical'
            when services.admitting_service is not null then 'medical'
        end as service,
        services.admitting_service,
    {% endif %}
    admissions.hospital_expire_flag as died_in_hospital,
    patients.dod as death_date,
    -- MIMIC-IV records deaths for a year after a patient's last discharge.
    {{ casemix.dialect_sql('add_days', last_discharge, 365) }} as followed_until,
    admissions.admission_location = 'TRANSFER FROM HOSPITAL' as transferred_in,
    admissions.discharge_location = 'ACUTE HOSPITAL' as transferred_out,
    admissions.admission_location,
    admissions.discharge_location,
    admissions.insurance,
    admissions.marital_status
from admissions
left join {{ casemix.required_preset_table('patients') }} as patients on admissions.subject_id = patients.subject_id
{% if services %}
    left join ranked_services as services on admissions.hadm_id = services.hadm_id and services.preference = 1
{% endif %}
