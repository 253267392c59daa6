{{ config(enabled=casemix.is_enabled() and var.has_var('casemix_point_bands')) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.read_input('point_bands') }}
