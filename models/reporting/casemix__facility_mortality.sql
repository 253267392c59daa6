{{ config(enabled=casemix.is_enabled()) }}

{{ casemix.compare_facilities(ref('casemix__mortality_monthly')) }}
