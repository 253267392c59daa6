{{ config(enabled=casemix.preset_for('encounters') == 'tuva', materialized=casemix.view_where_safe()) }}

-- The acute inpatient stays of Tuva's core tables, by the column names of tuva-health/tuva-core.
-- The codes are those of the UB-04 claim form. Disposition 30 is "still a patient", and 00 and 99 are unknown.
-- One that is not on the form, such as "Expired", is passed on as it is, so that it is never taken for a survivor.
with stays as (
    select
        *,
        {{ casemix.without_padding_zeros('admit_type_code') }} as admit_type,
        {{ casemix.without_padding_zeros('admit_source_code') }} as admit_source,
        {{ casemix.replace_matches(casemix.without_padding_zeros('discharge_disposition_code'), '^([0-9])$', '0$1') }}
            as disposition
    from {{ casemix.tuva_stays() }} as supplied
)

select
    stays.encounter_id,
    stays.person_id as patient_id,
    stays.facility_npi as facility_id,
    stays.encounter_start_date as admitted_at,
    stays.encounter_end_date as discharged_at,
    people.birth_date,
    people.sex,
    people.race,
    case
        when stays.admit_type in ('1', '2', '5') then 'emergent'
        when stays.admit_type = '3' then 'elective'
        when stays.admit_type = '4' then 'newborn'
    end as admission_type,
    case
        when stays.disposition in ('20', '40', '41', '42') then 'yes'
        when {{ casemix.matches('stays.disposition', '^(0[1-9]|21|43|5[01]|6[1-69]|7[0-2]|8[1-9]|9[0-5])$') }}
            then 'no'
        when stays.disposition not in ('00', '30', '99') then stays.disposition
    end as died_in_hospital,
    people.death_date,
    stays.admit_source = '4' as transferred_in,
    stays.disposition in ('02', '05', '43', '66', '82', '85', '88', '94') as transferred_out,
    stays.delivery_flag as is_delivery,
    stays.facility_name,
    stays.drg_code,
    stays.data_source
from stays
left join {{ casemix.required_preset_table('patient') }} as people
    on stays.person_id = people.person_id and stays.data_source = people.data_source
