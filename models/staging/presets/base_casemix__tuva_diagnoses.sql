{{ config(enabled=casemix.preset_for('diagnoses') == 'tuva', materialized=casemix.view_where_safe()) }}

{% set conditions = casemix.preset_table('condition') or casemix.empty_table([
    'encounter_id', 'data_source', 'claim_id', 'source_code', 'code_system', 'condition_rank', 'present_on_admit_code'
]) %}
{% set has_indicator -%}
    max(case when {{ casemix.filled_text('codes.present_on_admit_code') }} is null then 0 else 1 end)
{%- endset %}

with coded as (
    select
        codes.encounter_id,
        codes.source_code as code,
        codes.code_system,
        -- Each of a stay's claims has a first diagnosis, so the principal one is the encounter's where it has one.
        coalesce(
            {{ casemix.clean_code('codes.source_code') }}
            = {{ casemix.clean_code(casemix.filled_text('stays.primary_diagnosis_code')) }},
            {{ casemix.without_padding_zeros('codes.condition_rank') }} = '1',
            false
        ) as is_principal,
        codes.present_on_admit_code as present_on_admission,
        {{ has_indicator }} over (partition by codes.encounter_id, codes.claim_id) as claim_has_indicator,
        {{ has_indicator }} over (partition by codes.encounter_id) as stay_has_indicator
    from {{ conditions }} as codes
    inner join {{ casemix.tuva_stays() }} as stays
        on codes.encounter_id = stays.encounter_id and codes.data_source = stays.data_source
    where
        codes.code_system in ('icd-10-cm', 'icd-9-cm')
        and not {{ casemix.tuva_is_withdrawn(casemix.optional_text(conditions, 'status', 'codes')) }}
)

-- Physicians' claims do not say what arose in hospital, so they are left out where another claim does.
select distinct
    encounter_id,
    code,
    code_system,
    is_principal,
    present_on_admission
from coded
where claim_has_indicator = stay_has_indicator
