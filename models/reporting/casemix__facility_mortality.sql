{{ config(enabled=casemix.is_enabled()) }}

{% set checks = ['principal_diagnosis_only', 'within_30_days', 'without_palliative', 'without_transfers'] %}
{% set of_period = 'over (partition by compared.model_name, compared.period_grain, compared.period_start)' %}

with compared as (
    {{ casemix.compare_facilities(ref('int_casemix__monthly_sums')) }}
),

check_alerts as (
    select
        model_name,
        facility_id,
        period_grain,
        {% for name in checks %}
            max(case when check_name = '{{ name }}' then coalesce(alert, 'none') end) as {{ name }},
        {% endfor %}
        period_start
    from {{ ref('int_casemix__compared_checks') }}
    where ratio is not null
    group by model_name, facility_id, period_grain, period_start
)

-- A check has the network at 1. It cannot speak to a flag against the model, if the network is far from the model.
select
    compared.*,
    case
        when
            compared.peer_ratio <> 1
            or abs(sum(compared.observed - compared.expected) {{ of_period }})
            < 0.1 * sum(compared.expected) {{ of_period }}
            then nullif(substr(
                {% for name in checks %}
                    case when check_alerts.{{ name }} <> compared.alert then ', {{ name }}' else '' end
                    {{ '||' if not loop.last else ', 3' }}
                {% endfor %}
            ), '')
    end as flag_removed_by
from compared
left join check_alerts
    on
        compared.model_name = check_alerts.model_name
        and coalesce(compared.facility_id, '') = coalesce(check_alerts.facility_id, '')
        and {{ casemix.same_period('compared', 'check_alerts') }}
