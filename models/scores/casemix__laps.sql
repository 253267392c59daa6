{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.laps(ref('stg_casemix__labs'), ref('casemix__encounters')) }}
