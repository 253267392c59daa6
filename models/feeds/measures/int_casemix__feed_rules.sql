{{ config(enabled=casemix.is_enabled()) }}

-- The seed of rules, with a row for each measure: some rules stand for every lab test or passed-through column.
with rules as (
    select * from {{ ref('casemix_feed_rules') }}
),

tests as (
    {{ casemix.constant_rows({'test': 'text'}, casemix.laps_tests() | batch(1) | list) }}
),

passed_through as (
    {{ casemix.constant_rows({'name': 'text'}, casemix.passthrough_columns() | batch(1) | list) }}
),

measures as (
    select
        rules.*,
        coalesce(tests.test || '_' || rules.rule, 'passthrough.' || passed_through.name, rules.rule) as measure,
        coalesce('passthrough.' || passed_through.name, rules.input) as needs,
        ln(typical.typical) as typical,
        -- Nothing is known of a test of the user's own, so it is given room.
        case when rules.scale = 'level' then coalesce(typical.tolerance, 5) end as test_tolerance,
        typical.habit_tolerance
    from rules
    left join tests on rules.input = 'labs' and rules.rule in ('measured', 'level')
    left join {{ ref('casemix_typical_results') }} as typical on tests.test = typical.test
    left join passed_through on rules.input = 'passthrough'
)

select
    measure,
    needs,
    scale,
    cause,
    baseline,
    typical,
    evidence as evidence_needed,
    description,
    coalesce(test_tolerance, 0.8 * habit_tolerance, nullif(own_tolerance, 0)) as own_tolerance,
    coalesce(test_tolerance, habit_tolerance, peer_tolerance) as peer_tolerance
from measures
