{{ config(enabled=casemix.is_enabled(), materialized=casemix.staging_materialization()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.read_input('vitals') }}
