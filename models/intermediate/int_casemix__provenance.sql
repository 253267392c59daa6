{{ config(enabled=casemix.is_enabled()) }}

-- What the features were built from. It comes after them, so a build that stops short leaves it true.
-- depends_on: {{ ref('int_casemix__surgery_features') }}
{% set rows = [] %}
{% set code_sets = casemix.published_code_sets() | list + casemix.own_code_sets() | list %}
{% for name in ['diagnosis_group', 'laps', 'pimr'] + code_sets %}
    {% do rows.append(['map', name, casemix.map_version(name)]) %}
{% endfor %}

select
    kind,
    name,
    value
from {{ ref('int_casemix__inputs') }}
union all
{{ casemix.constant_rows({'kind': 'text', 'name': 'text', 'value': 'text'}, rows) }}
