{{ config(enabled=casemix.is_enabled()) }}

{% set columns = ['encounter_id'] %}
{% for score, index in casemix.index_catalog().items() if index.is_own %}
    {% do columns.append(casemix.identifier(score)) %}
{% endfor %}

select {{ columns | join(', ') }}
from {{ ref('int_casemix__indices') }}
