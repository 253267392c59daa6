{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.condition_scores(['elixhauser'], ref('int_casemix__conditions')) }}
