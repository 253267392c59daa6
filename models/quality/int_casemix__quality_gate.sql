{{ config(enabled=casemix.is_enabled()) }}

-- Too many unreadable stays would bias every ratio, so no risk is built from them.
{% set quality = ref('casemix__data_quality') %}
{% set limit = casemix.setting('max_unreadable_share') %}
{% set query %}
    select source_table, problem, row_count
    from {{ quality }}
    where severity = 'error'
        and (select sum(stay_count) from {{ quality }} where severity = 'error')
            > {{ limit }} * (select count(*) from {{ ref('casemix__encounters') }})
    order by stay_count desc
{% endset %}
{% for row in casemix.fetch(quality, query) %}
    {% do casemix.fail(row.source_table ~ ': ' ~ row.row_count ~ ' rows: ' ~ row.problem) %}
{% endfor %}

select true as is_passed
