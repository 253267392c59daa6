{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.pimr(ref('stg_casemix__procedures'), ref('casemix__encounters')) }}
