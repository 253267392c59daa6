{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.condition_scores(['pediatric'], ref('int_casemix__conditions')) }}
