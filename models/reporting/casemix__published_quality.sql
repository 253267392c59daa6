{{ config(enabled=casemix.is_enabled()) }}

-- This takes the fixed wording of each problem, since casemix__data_quality adds values from the data to it.
select
    found.source_table,
    found.problem,
    found.severity,
    problems.description,
    {{ casemix.rounded_count('found.row_count') }} as row_count
from {{ ref('casemix__data_quality') }} as found
inner join {{ ref('int_casemix__problems') }} as problems
    on found.source_table = problems.source_table and found.problem = problems.problem
