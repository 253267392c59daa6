{{ config(enabled=casemix.is_enabled(), materialized=casemix.view_where_safe()) }}

select
    model_name,
    nullif(facility_id, '') as facility_id,
    period_grain,
    nullif(period_start, {{ casemix.no_date() }}) as period_start,
    measure,
    among,
    {{ casemix.cast_to('bigint', 'stays') }} as encounters,
    {% for name in ['value', 'expected'] %}
        case when scale = 'level' then exp({{ name }}) else {{ name }} end as {{ name }},
    {% endfor %}
    compared_with,
    impact,
    verdict,
    case when verdict = 'fault' then {{ casemix.cast_to('text', 'cause') }} end as cause
from {{ ref('int_casemix__feed_verdicts') }}
-- Undated stays are judged as a month of their own, and in all time.
where period_grain in ('month', 'all') or period_start <> {{ casemix.no_date() }}
