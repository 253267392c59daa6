{{ config(enabled=casemix.is_enabled()) }}

select
    source_table,
    problem,
    severity,
    count(*) as row_count,
    count(distinct encounter_id) as stay_count
from {{ ref('casemix__data_quality_rows') }}
group by source_table, problem, severity

union all

select
    {{ dbt.split_part('name', "'.'", 1) }} as source_table,
    'absent ' || name as problem,
    'info' as severity,
    0 as row_count,
    0 as stay_count
from {{ ref('int_casemix__inputs') }}
where value = 'absent'
