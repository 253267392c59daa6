{{ config(enabled=casemix.is_enabled(), materialized='view') }}

with findings as (
    {% for subject in ['stay', 'row', 'link', 'coding', 'lab', 'gap'] %}
        {{ 'union all' if not loop.first }}
        select * from {{ ref('int_casemix__' ~ subject ~ '_findings') }}
    {% endfor %}
)

select
    findings.source_table,
    findings.problem,
    problems.severity,
    findings.encounter_id,
    findings.detail,
    findings.value,
    findings.row_count
from findings
inner join {{ ref('int_casemix__problems') }} as problems
    on findings.source_table = problems.source_table and findings.problem = problems.problem
