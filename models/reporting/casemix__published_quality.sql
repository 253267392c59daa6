{{ config(enabled=casemix.is_enabled()) }}

select
    source_table,
    problem,
    severity,
    {{ casemix.blurred('row_count') }} as row_count
from {{ ref('casemix__data_quality') }}
