{{ config(enabled=casemix.is_enabled(), materialized=casemix.view_where_safe()) }}

-- The codes are in the seed casemix_comorbidity_codes, and the points in casemix_index_weights.
-- In macros/scores, counted_diagnoses.sql says which diagnoses count, and indices.sql adds up their points.
select
    {{ casemix.wide_select(['charlson', 'charlson_deyo']) }},
    charlson_age_points as age_points
from {{ ref('int_casemix__indices') }}
