{{ config(enabled=casemix.is_enabled()) }}

-- A score is null only for a reason that data quality lists. The result is a count, so it names no stay.
select count(*) as stay_count
from {{ ref('int_casemix__unexplained_nulls') }}
having count(*) > 0
