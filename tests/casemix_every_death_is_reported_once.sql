{{ config(enabled=casemix.is_enabled()) }}

-- Under each compared model, every death is once in a facility's observed or in its deaths_not_counted.
select *
from {{ ref('int_casemix__death_totals') }}
where deaths_supplied <> deaths_reported
