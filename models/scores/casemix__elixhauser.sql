{{ config(enabled=casemix.is_enabled(), materialized=casemix.view_where_safe()) }}

-- macros/scores/indices.sql adds up the points, which are in the seed casemix_index_weights.
select {{ casemix.wide_select(['elixhauser']) }}
from {{ ref('int_casemix__indices') }}
