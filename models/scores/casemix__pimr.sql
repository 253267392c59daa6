{{ config(enabled=casemix.is_enabled()) }}

-- The points are in the seed casemix_pimr_points.
-- In macros/scores, index_day.sql says which procedures count, and pimr.sql adds up their points.
{{ casemix.pimr_scores(
    ref('int_casemix__index_procedures'), ref('stg_casemix__procedures'), ref('casemix__encounters')
) }}
