{{ config(enabled=casemix.is_enabled()) }}

-- Compiling this stops the build if the data would bias the ratios. The features, and so every risk, come after it.
{% do casemix.check_quality() %}

select true as is_passed
