{{ config(enabled=casemix.is_enabled()) }}

-- The gate. Compiling it checks the structure of every input, and all else is downstream, so a broken input
-- replaces nothing. It records what was there, and the settings that the scores were built with.
{% set rows = [] %}
{% for input, is_present in casemix.checked_inputs().items() %}
    {% do rows.append(['input', input, 'present' if is_present else 'absent']) %}
{% endfor %}
{% for name, value in casemix.scoring_settings().items() %}
    {% do rows.append(['setting', name, value]) %}
{% endfor %}

{{ casemix.constant_rows({'kind': 'text', 'name': 'text', 'value': 'text'}, rows) }}
