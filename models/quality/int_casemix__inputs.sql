{{ config(enabled=casemix.is_enabled()) }}

-- The gate. Compiling it checks the structure of every input, and all else is downstream, so a broken input
-- replaces nothing. It records what was there, and the settings that the scores were built with.
{% set rows = [] %}
{% for input, is_present in casemix.checked_inputs().items() %}
    {% do rows.append(['input', input, 'present' if is_present else 'absent']) %}
{% endfor %}

{# The settings that change a feature, as text. Unset and false are one choice. #}
{% for name in [
    'count_principal', 'count_complications', 'lookback_days',
    'lab_hours_before', 'lab_hours_after', 'lab_window_from_arrival', 'deaths_complete_through', 'all_surgery',
] %}
    {% set value = casemix.setting(name) %}
    {% set is_number = value is number and value is not boolean %}
    {% if is_number and value < 0 and name != 'lab_hours_after' %}
        {% do casemix.fail('casemix_' ~ name ~ ' cannot be negative.') %}
    {% endif %}
    {% do rows.append(['setting', name, '%g' | format(value) if is_number else (value or false) | string | lower]) %}
{% endfor %}

{{ casemix.constant_rows({'kind': 'text', 'name': 'text', 'value': 'text'}, rows) }}
