{{ config(enabled=casemix.is_enabled()) }}

-- macros/scores/pimr.sql adds up the points, which are in the seed casemix_pimr_points.
{{ casemix.pimr_scores(
    ref('int_casemix__index_procedures'), ref('stg_casemix__procedures'), ref('casemix__encounters')
) }}
