{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
select distinct * from ({{ casemix.read_input('surgeries') }}) as supplied
