{{ config(enabled=casemix.preset_for('diagnoses') == 'mimic_iv', materialized=casemix.view_where_safe()) }}

{% set columns = ['hadm_id', 'icd_code', 'icd_version', 'seq_num'] %}

select
    hadm_id as encounter_id,
    icd_code as code,
    case {{ casemix.cast_to('integer', 'icd_version') }} when 9 then 'icd9cm' when 10 then 'icd10cm' end as code_system,
    {{ casemix.cast_to('integer', 'seq_num') }} = 1 as is_principal
from {{ casemix.preset_table('diagnoses_icd') or casemix.empty_table(columns) }} as supplied
