{{ config(enabled=casemix.is_enabled()) }}

-- Names the broken feeds in the job's log, and fails the job if casemix_fail_on asks. Nothing is downstream.
{% do casemix.check_feeds() %}

select true as is_passed
