{{ config(enabled=casemix.is_enabled(), materialized='view') }}

{% set indices = ref('int_casemix__indices') %}

{{ casemix.constant_rows({'encounter_id': 'text', 'score_name': 'text', 'value': 'double'}) }}
{% for score in casemix.index_catalog() %}
    union all
    select
        encounter_id,
        {{ casemix.literal(score) }} as score_name,
        {{ casemix.identifier(score) }} as value
    from {{ indices }}
{% endfor %}
