{{ config(enabled=casemix.is_enabled()) }}

{% set checks = ['principal_diagnosis_only', 'within_30_days', 'without_palliative', 'without_transfers'] %}

with compared as (
    {{ casemix.compare_facilities(ref('int_casemix__monthly_sums')) }}
),

check_alerts as (
    select
        {% for name in checks %}
            max(case when check_name = '{{ name }}' then coalesce(alert, 'none') end) as {{ name }},
        {% endfor %}
        model_name,
        coalesce(facility_id, '') as facility_key
    from {{ ref('casemix__ratio_checks') }}
    where ratio is not null
    group by model_name, coalesce(facility_id, '')
)

select
    compared.*,
    nullif(substr(
        {% for name in checks %}
            {{ '||' if not loop.first }} case when check_alerts.{{ name }} <> compared.alert then ', {{ name }}' else '' end
        {% endfor %},
        3
    ), '') as flag_removed_by
from compared
left join check_alerts
    on
        compared.period_grain = 'all' and compared.model_name = check_alerts.model_name
        and coalesce(compared.facility_id, '') = check_alerts.facility_key
