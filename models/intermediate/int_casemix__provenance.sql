{{ config(enabled=casemix.is_enabled()) }}

-- What the features were built from. It comes after them, so a build that stops short leaves it true.
-- depends_on: {{ ref('int_casemix__surgery_features') }}
{% set rows = [] %}
{% for name, version in casemix.map_versions().items() %}
    {% do rows.append(['map', name, version]) %}
{% endfor %}

select
    kind,
    name,
    value
from {{ ref('int_casemix__inputs') }}
union all
{{ casemix.constant_rows({'kind': 'text', 'name': 'text', 'value': 'text'}, rows) }}
