{{ config(enabled=casemix.is_enabled(), materialized='ephemeral') }}

select * from {{ ref('int_casemix__placed_stays') }}
where is_counted
