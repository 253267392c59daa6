{{ config(enabled=casemix.preset_for('procedures') == 'tuva', materialized=casemix.view_where_safe()) }}

{% set columns = ['encounter_id', 'data_source', 'source_code', 'code_system', 'procedure_date'] %}

select
    codes.encounter_id,
    codes.source_code as code,
    case codes.code_system when 'icd-10-pcs' then 'icd10pcs' when 'icd-9-pcs' then 'icd9cm' else 'cpt' end
        as code_system,
    codes.procedure_date as performed_at
from {{ casemix.preset_table('procedure') or casemix.empty_table(columns) }} as codes
inner join {{ casemix.tuva_stays() }} as stays
    on codes.encounter_id = stays.encounter_id and codes.data_source = stays.data_source
where codes.code_system in ('icd-10-pcs', 'icd-9-pcs', 'hcpcs')
