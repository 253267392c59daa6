{{ config(enabled=casemix.is_enabled()) }}

-- This matters only under `dbt test`. In a build the quality gate runs first, and stops on the same rows.
-- depends_on: {{ ref('int_casemix__quality_gate') }}
select *
from {{ ref('casemix__data_quality') }}
where {{ casemix.is_chosen_problem() }}
