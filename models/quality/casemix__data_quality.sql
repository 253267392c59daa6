{{ config(enabled=casemix.is_enabled()) }}

-- One row for each problem found, with its counts and the three details, such as units, that have the most rows.
with ranked_details as (
    select
        source_table,
        problem,
        substr(detail, 1, 60) as excerpt,
        row_number() over (partition by source_table, problem order by sum(row_count) desc, detail) as place
    from {{ ref('casemix__data_quality_rows') }}
    where detail is not null
    group by source_table, problem, detail
),

main_details as (
    select
        source_table,
        problem,
        ' Found for: ' || max(case when place = 1 then excerpt end)
        || coalesce(max(case when place = 2 then '; ' || excerpt end), '')
        || coalesce(max(case when place = 3 then '; ' || excerpt end), '')
        || case when count(*) > 3 then '; and others.' else '.' end as sentence
    from ranked_details
    group by source_table, problem
),

inputs as (
    select * from {{ ref('int_casemix__inputs') }}
    where kind = 'input'
),

found as (
    select
        source_table,
        problem,
        sum(row_count) as row_count,
        count(distinct encounter_id) as stay_count
    from {{ ref('casemix__data_quality_rows') }}
    group by source_table, problem
),

absent_tables as (
    select
        name as source_table,
        'absent_table' as problem,
        0 as row_count,
        0 as stay_count
    from inputs
    where value = 'absent'
),

absent_columns as (
    select
        input_tables.name as source_table,
        'absent_' || substr(input_columns.name, length(input_tables.name) + 2) as problem,
        0 as row_count,
        0 as stay_count
    from inputs as input_tables
    inner join inputs as input_columns on input_columns.name like input_tables.name || '.%'
    where input_tables.value = 'present' and input_columns.value = 'absent'
),

counts as (
    select * from found
    union all
    select * from absent_tables
    union all
    select * from absent_columns
)

-- An absent input that switches nothing off has no row in the seed, so this join leaves it out.
select
    problems.source_table,
    problems.problem,
    problems.severity,
    {{ casemix.cast_to('bigint', 'counts.row_count') }} as row_count,
    {{ casemix.cast_to('bigint', 'counts.stay_count') }} as stay_count,
    problems.description || coalesce(main_details.sentence, '') as description
from counts
inner join {{ ref('int_casemix__problems') }} as problems
    on counts.source_table = problems.source_table and counts.problem = problems.problem
left join main_details on counts.source_table = main_details.source_table and counts.problem = main_details.problem
