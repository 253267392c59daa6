{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.compare_facilities(ref('int_casemix__monthly_sums')) }}
