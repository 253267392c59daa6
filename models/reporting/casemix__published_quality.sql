{{ config(enabled=casemix.is_enabled()) }}

-- The descriptions in casemix__data_quality go on to quote values from the data.
select
    found.source_table,
    found.problem,
    found.severity,
    problems.description,
    {{ casemix.blurred('found.row_count') }} as row_count
from {{ ref('casemix__data_quality') }} as found
inner join {{ ref('int_casemix__problems') }} as problems
    on found.source_table = problems.source_table and found.problem = problems.problem
