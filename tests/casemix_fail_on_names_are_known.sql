{{ config(enabled=casemix.is_enabled() and casemix.setting('fail_on') != []) }}

-- Compiling this refuses a misspelt name, as the quality gate does, so that `dbt test` alone cannot pass on one.
{% do casemix.check_fail_on() %}

select problem
from {{ ref('int_casemix__problems') }}
where false
