{{ config(enabled=casemix.preset_for('procedures') == 'mimic_iv', materialized=casemix.view_where_safe()) }}

{% set columns = ['hadm_id', 'icd_code', 'icd_version', 'seq_num', 'chartdate'] %}

select
    hadm_id as encounter_id,
    icd_code as code,
    case {{ casemix.cast_to('integer', 'icd_version') }} when 9 then 'icd9cm' when 10 then 'icd10pcs' end as code_system,
    {{ casemix.cast_to('integer', 'seq_num') }} = 1 as is_principal,
    chartdate as performed_at
from {{ casemix.preset_table('procedures_icd') or casemix.empty_table(columns) }} as supplied
