{{ config(enabled=casemix.is_enabled()) }}

-- What the features were built from. It comes after them, so a build that stops short leaves it true.
{% set maps = casemix.lookup_table('int_casemix__map_rows') %}
{% set found = casemix.query_rows_if_built(maps, 'select * from ' ~ maps ~ ' as map_rows') %}
-- depends_on: {{ ref('int_casemix__chronic_indices') }}
{% set rows = [[
    'input', 'diagnoses that mostly lack present_on_admission',
    'present' if casemix.lacks_present_on_admission() else 'absent',
]] %}
{% for name, lines in found | groupby('map_name') %}
    {% do rows.append(['map', name, 'm' ~ casemix.digest(lines | map(attribute='line'))]) %}
{% endfor %}

select
    kind,
    name,
    value
from {{ casemix.lookup_table('int_casemix__inputs') }}
union all
{{ casemix.constant_rows({'kind': 'text', 'name': 'text', 'value': 'text'}, rows) }}
