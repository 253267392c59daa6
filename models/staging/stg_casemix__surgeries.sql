{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.read_once_each('surgeries') }}
