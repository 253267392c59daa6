{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{% set code_sets = casemix.own_code_sets() %}

-- A category counts once, at its highest weight.
with categories as (
    select
        encounter_id,
        code_set,
        category,
        max(weight) as weight
    from {{ casemix.matched_own_codes() }} as matches
    group by encounter_id, code_set, category
),

unreadable as (
    select encounter_id
    from {{ ref('int_casemix__index_procedures') }}
    where not is_readable
    group by encounter_id
),

-- Without code sets nothing is left to select but the key, which the linter takes for a mistake.
-- noqa: disable=LT02,LT05,LT09,ST11
totals as (
    select
        encounter_id
        {% for name, code_set in code_sets.items() %}
            , {{ code_set.combine }}(case when code_set = {{ casemix.literal(name) }} then weight end) as total_{{ loop.index }}
        {% endfor %}
    from categories
    group by encounter_id
)

select
    charlson.encounter_id
    {% for name, code_set in code_sets.items() %}
        , case
            when {{ 'charlson.charlson_index is not null' if code_set.on_diagnoses else casemix.is_present('procedures') }}
                {{ 'and unreadable.encounter_id is null' if code_set.on_procedures }}
                then coalesce(totals.total_{{ loop.index }}, 0)
        end as {{ casemix.identifier(name) }}
    {% endfor %}
from {{ ref('casemix__charlson') }} as charlson
left join totals on charlson.encounter_id = totals.encounter_id
left join unreadable on charlson.encounter_id = unreadable.encounter_id
