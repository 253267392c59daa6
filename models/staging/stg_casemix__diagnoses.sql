{{ config(enabled=casemix.is_enabled(), materialized=casemix.view_where_safe()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.read_input('diagnoses') }}
