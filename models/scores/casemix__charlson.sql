{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.condition_scores(['charlson', 'charlson_deyo'], ref('int_casemix__conditions'), kept=['age_points']) }}
