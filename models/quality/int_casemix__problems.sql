{{ config(enabled=casemix.is_enabled()) }}

-- The seed, with a row for each table that a problem can be in.
select
    inputs.name as source_table,
    problems.problem,
    problems.severity,
    problems.description,
    case when problems.problem like 'unreadable%' then replace(problems.problem, 'unreadable_', '') end
        as unreadable_column,
    case when problems.problem like 'placeholder%' then replace(problems.problem, 'placeholder_', '') end
        as placeholder_column
from {{ ref('casemix_problems') }} as problems
inner join {{ ref('int_casemix__inputs') }} as inputs
    on ' ' || problems.source_tables || ' ' like '% ' || inputs.name || ' %'
where inputs.kind = 'input'
