{{ config(enabled=casemix.preset_for('labs') == 'tuva', materialized=casemix.view_where_safe()) }}

-- By person, since the results that LAPS needs are often filed under the emergency visit.
{% set results = casemix.preset_table('lab_result') or casemix.empty_table([
    'person_id', 'result', 'source_units', 'normalized_units', 'collection_datetime', 'result_datetime', 'status'
]) %}

select
    person_id as patient_id,
    -- As in Tuva's own quality measures, the order names the test only where no component does.
    coalesce(
        {{ casemix.optional_text(results, 'normalized_component_code', 'results') }},
        {{ casemix.optional_text(results, 'source_component_code', 'results') }},
        {{ casemix.optional_text(results, 'normalized_order_code', 'results') }},
        {{ casemix.optional_text(results, 'source_order_code', 'results') }}
    ) as test,
    result as value,
    coalesce({{ casemix.filled_text('source_units') }}, {{ casemix.filled_text('normalized_units') }}) as unit,
    coalesce(collection_datetime, result_datetime) as collected_at
from {{ results }} as results
where not {{ casemix.tuva_is_withdrawn(casemix.filled_text('status')) }}
