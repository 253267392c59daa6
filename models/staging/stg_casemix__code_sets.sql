{{ config(enabled=casemix.is_enabled() and var.has_var('casemix_code_sets')) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.read_input('code_sets') }}
