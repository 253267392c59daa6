{{ config(enabled=casemix.is_enabled()) }}

-- Every row of every map that a feature depends on, as a line of text. A map's version is a hash of its lines, and
-- fitted models store it, so the spelling of a line must never change.
-- depends_on: {{ ref('int_casemix__surgery_features') }}
{# Warehouses print a fraction differently, and a whole number alike. #}
{% set as_text = casemix.cast_to('text', casemix.cast_to('bigint', 'floor({} * 100000 + 0.4321)')) %}
{% set counting_rules -%}
    case when count_principal then ':principal' when not count_principal then ':no principal' else '' end
    || case when count_complications then ':complications' when not count_complications then ':none' else '' end
{%- endset %}

with code_sets as (
    select
        code_set as map_name,
        code_system || ':' || prefix || ':' || category || {{ counting_rules }} as line
    from {{ casemix.code_lists() }} as lists
    where code_set in (select published.code_set from {{ casemix.published_codes() }} as published)
    {% if casemix.setting('code_sets') %}
        union all
        select
            code_set as map_name,
            code_system || ':' || prefix || ':' || category || ':' || coalesce(combine, 'sum') || ':'
            || {{ as_text.format('weight') }} || coalesce(':' || replaced_by, '') || {{ counting_rules }} as line
        from {{ casemix.own_codes() }} as own_codes
        where not is_addition
    {% endif %}
),

weights as (
    select
        score || ' weights' as map_name,
        category || ':' || {{ as_text.format('points') }} || ':' || combine || coalesce(':' || replaced_by, '')
        || {{ counting_rules }} as line
    from {{ casemix.index_weights() }} as index_weights
    where source <> 'local'
),

diagnosis_groups as (
    select
        'diagnosis_group' as map_name,
        code_system || ':' || prefix || ':' || seventh || ':' || category as line
    from {{ casemix.diagnosis_group_map() }} as group_map
),

procedure_points as (
    select
        'pimr' as map_name,
        code_system || ':' || prefix || ':' || urgency || ':' || {{ casemix.cast_to('text', 'points') }} as line
    from {{ casemix.lookup_table('casemix_pimr_points') }}
    union all
    select
        case when score = 's_mpm_procedure' then 's_mpm points' else 'pospom points' end as map_name,
        score || ':' || category || ':' || {{ casemix.cast_to('text', 'points') }} as line
    from {{ casemix.lookup_table('casemix_surgery_points') }}
),

bands as (
    select
        case
            when measure = 'charlson_age' then 'charlson age points'
            when measure in ('apgar_blood_loss', 'apgar_mean_pressure', 'apgar_heart_rate') then 'apgar points'
            when measure = 's_mpm_asa' then 's_mpm points'
            when measure = 'pospom_age' then 'pospom points'
            else 'laps'
        end as map_name,
        measure || ':' || unit || ':' || {{ as_text.format('lower_bound') }} || ':' || {{ as_text.format('points') }}
            as line
    from {{ casemix.point_bands() }} as point_bands
)

{% for step in ['code_sets', 'weights', 'diagnosis_groups', 'procedure_points', 'bands'] %}
    select distinct
        map_name,
        line
    from {{ step }}
    {{ 'union all' if not loop.last }}
{% endfor %}
