{{ config(enabled=casemix.is_enabled()) }}

-- The measures that each active model of stays depends on.
-- depends_on: {{ ref('casemix__mortality_risk') }}, {{ ref('int_casemix__feed_rules') }}
-- depends_on: {{ ref('int_casemix__feed_stays') }}
select
    {{ casemix.cast_to('text', 'null') }} as model_name,
    measures.*
from {{ ref('int_casemix__input_measures') }} as measures
where false
{% for fitted in casemix.active_models() if fitted.spec.grain == 'stay' %}
    union all
    {{ casemix.model_measures(
        fitted.spec, '(select * from ' ~ ref('casemix__mortality_risk') ~ " where model_name = '" ~ fitted.model_name ~ "')"
    ) }}
{% endfor %}
