{# Whether a row of `diagnoses` counts towards its own stay's scores: null where that cannot be read.
   An index's own `rules` come before a public macro's options, `counting`, and those before the vars. #}
{% macro is_counted(diagnoses, counting={}, rules=none) -%}
    case
        when {{ diagnoses }}.unreadable_columns is not null then null
        {%- for name, applies in {'count_principal': 'is_principal', 'count_complications': "present_on_admission in ('N', 'U')"}.items() %}
        {%- set chosen = casemix.literal(casemix.setting(name, counting.get(name)) is true) %}
        when {{ diagnoses }}.{{ applies }} and not coalesce({{ rules ~ '.' ~ name if rules else 'null' }}, {{ chosen }}) then false
        {%- endfor %}
        else true
    end
{%- endmacro %}


{% macro counted_diagnoses(diagnoses) -%}
    (select encounter_id, code_system, code, {{ casemix.is_counted('diagnoses') }} as is_counted from {{ diagnoses }} as diagnoses)
{%- endmacro %}


{% macro require_principal(source, count_principal=none) %}
    {% if source and 'is_principal' not in source.columns and casemix.setting('count_principal', count_principal) is none %}
        {% do casemix.fail(
            'diagnoses has no is_principal column, so the reason for a stay cannot be told from its comorbidities. '
            ~ 'Add it, map it from a sequence number with casemix_columns and casemix_values, or count every diagnosis with casemix_count_principal: true (count_principal=true in a macro).'
        ) %}
    {% endif %}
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
