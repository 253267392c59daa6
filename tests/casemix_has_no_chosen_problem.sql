{{ config(enabled=casemix.is_enabled()) }}

-- For `dbt test` alone. In a build this waits for the gate, which stops on the same rows and says why.
-- depends_on: {{ ref('int_casemix__quality_gate') }}
select *
from {{ ref('casemix__data_quality') }}
where {{ casemix.is_chosen_problem() }}
