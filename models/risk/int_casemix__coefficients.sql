{{ config(enabled=casemix.is_enabled()) }}

{% set fields = [
    'estimate', 'std_error', 'lower_bound', 'upper_bound', 'degrees_of_freedom', 'points', 'center', 'scale', 'fill',
] %}

select
    stored.model_name,
    stored.model_version,
    stored.step,
    stored.stratum,
    stored.term,
    {% for field in fields %}
        max(case when stored.field = '{{ field }}' then stored.number_value end) as {{ field }},
    {% endfor %}
    stored.level
from {{ ref('stg_casemix__fitted_models') }} as stored
inner join {{ ref('casemix__models') }} as models
    on stored.model_name = models.model_name and stored.model_version = models.model_version
where models.is_active and stored.field in ({{ casemix.literals(fields) }})
group by stored.model_name, stored.model_version, stored.step, stored.stratum, stored.term, stored.level
