{{ config(enabled=casemix.is_enabled(), materialized='view') }}

{% set stays = ref('casemix__encounters') %}

with problems as (
    select
        'encounters' as source_table,
        'unreadable_value' as problem,
        encounter_id,
        trim(unreadable_columns) as detail
    from {{ stays }}
    where unreadable_columns is not null

    {% for table in ['diagnoses', 'procedures'] %}
        {% set rows = ref('stg_casemix__' ~ table) %}
        union all
        select
            '{{ table }}' as source_table,
            case when codes.is_readable then 'unreadable_value' else 'code_does_not_fit_system' end as problem,
            coded.encounter_id,
            coalesce(trim(coded.unreadable_columns), codes.clean_system) as detail
        from {{ rows }} as coded
        inner join ({{ casemix.distinct_codes(rows, table) }}) as codes on {{ casemix.same_code('coded', 'codes') }}
        where coded.unreadable_columns is not null or not codes.is_readable
    {% endfor %}

    union all
    select
        'labs' as source_table,
        case when scored_unit is null then 'unknown_unit' else 'unreadable_value' end as problem,
        encounter_id,
        measure as detail
    from ({{ casemix.lab_points(ref('stg_casemix__labs'), casemix.admission_windows(stays)) }}) as lab_points
    where points is null
)

select
    source_table,
    problem,
    'error' as severity,
    encounter_id,
    detail
from problems
