{# Diagnoses, with whether each counts towards its own stay's scores: null where that cannot be read. #}
{% macro counted_diagnoses(diagnoses, columns={}, code_system=none, count_principal=none, count_complications=none) %}
    {%- set counts_principal = casemix.counts_principal(casemix.input_source('diagnoses', diagnoses, columns), count_principal) %}
    {%- set counts_complications = casemix.setting('count_complications', count_complications) -%}
    (
        select
            encounter_id,
            code_system,
            code,
            case
                when unreadable_columns is not null then null
                {%- if not counts_principal %}
                when is_principal then false
                {%- endif %}
                {%- if not counts_complications %}
                when present_on_admission in ('N', 'U') then false
                {%- endif %}
                else true
            end as is_counted
        from ({{ casemix.read_input('diagnoses', diagnoses, columns, code_system) }}) as diagnoses
    )
{%- endmacro %}


{% macro counts_principal(source, override=none) %}
    {% set choice = casemix.setting('count_principal', override) %}
    {% if source and 'is_principal' not in source.columns and choice is none %}
        {% do casemix.fail(
            'diagnoses has no is_principal column, so the reason for a stay cannot be told from its comorbidities. '
            ~ 'Add it, map it from a sequence number with casemix_columns and casemix_values, or count every diagnosis with casemix_count_principal: true (count_principal=true in a macro).'
        ) %}
    {% endif %}
    {{ return(choice is true) }}
{% endmacro %}


{# Pairs each stay with the patient's stays that began before it and ended in the `days` up to its start.
   A stay that was still open may hold later diagnoses, so it is no earlier stay. Where no stay has a discharge,
   each is taken to end as it begins. #}
{% macro earlier_stays(encounters, days) -%}
    (
        select stay.encounter_id, earlier.encounter_id as earlier_encounter_id
        from {{ encounters }} as stay
        inner join (
            select
                encounter_id,
                patient_id,
                admitted_at,
                case when (select count(discharged_at) from {{ encounters }} as every_stay) = 0 then admitted_at else discharged_at end as ended_at
            from {{ encounters }} as stays
        ) as earlier on stay.patient_id = earlier.patient_id
        where earlier.admitted_at < stay.admitted_at
            and earlier.ended_at <= stay.admitted_at
            and {{ casemix.dialect_sql('days_between', 'earlier.ended_at', 'stay.admitted_at') }} <= {{ days }}
    )
{%- endmacro %}
