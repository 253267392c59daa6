{{ config(enabled=casemix.is_enabled()) }}

-- Orphans are rows whose identifier matches no stay. They are harmless if their table is a wider extract than
-- encounters, and an error if they were meant for stays that are now scored without them.
{% set tallies = ref('int_casemix__tallies') %}

with orphan_rows as (
    select
        tallies.source_table,
        tallies.key_name,
        tallies.key_value,
        coalesce(tallies.key_value, tallies.value) as value,
        tallies.row_count
    from {{ tallies }} as tallies
    left join {{ casemix.stay_keys() }} as stays
        on tallies.key_name = stays.key_name and tallies.key_value = stays.key_value
    where stays.encounter_id is null
),

orphan_counts as (
    select
        source_table,
        key_name,
        sum(row_count) as row_count
    from orphan_rows
    group by source_table, key_name
),

-- The orphans, and beside them every stay, once for each table that has orphans.
stays_and_orphans as (
    select
        orphan_counts.source_table,
        stays.key_name,
        stays.key_value,
        stays.encounter_id,
        0 as row_count
    from {{ casemix.stay_keys() }} as stays
    inner join orphan_counts on stays.key_name = orphan_counts.key_name

    union all

    select
        source_table,
        key_name,
        key_value,
        null as encounter_id,
        row_count
    from orphan_rows
),

-- The orphans that have the same identifier but for case, leading zeros or a final .0.
-- This is a window and not a join: PostgreSQL cannot estimate the orphans, and would compare each with every stay.
near_matches as (
    select
        source_table,
        encounter_id,
        sum(row_count) over (
            partition by source_table, key_name, {{ casemix.replace_matches('lower(key_value)', '^0+|[.]0+$') }}
        ) as row_count
    from stays_and_orphans
),

identifier_differs as (
    select * from near_matches
    where encounter_id is not null and row_count > 0
),

table_sizes as (
    select
        source_table,
        sum(row_count) as row_count
    from {{ tallies }}
    group by source_table
),

link_rates as (
    select
        table_sizes.source_table,
        sum(orphan_counts.row_count) as orphan_count,
        {{ casemix.cast_to('double', 'sum(orphan_counts.row_count)') }} / table_sizes.row_count as orphan_share
    from table_sizes
    inner join orphan_counts on table_sizes.source_table = orphan_counts.source_table
    group by table_sizes.source_table, table_sizes.row_count
),

-- Every stay, once for each table that is mostly orphans.
stay_links as (
    select
        link_rates.source_table,
        contents.encounter_id,
        case link_rates.source_table
            when 'diagnoses' then contents.has_diagnoses
            when 'procedures' then contents.has_procedures
            when 'labs' then contents.has_labs
            when 'surgeries' then contents.has_surgeries
            when 'vitals' then contents.has_vitals
        end as has_rows
    from link_rates
    cross join {{ ref('int_casemix__stay_contents') }} as contents
    where link_rates.orphan_count >= 10 and link_rates.orphan_share > 0.5
),

-- A wider extract would still have rows for more than this share of the stays.
unlinked_tables as (
    select source_table
    from stay_links
    group by source_table
    having
        count(case when has_rows then 1 end) <= count(*) * case source_table
            when 'diagnoses' then 0.5
            when 'labs' then 0.1
            when 'procedures' then 0.02
            else 0
        end
),

identifiers_do_not_match as (
    select * from stay_links
    where not has_rows and source_table in (select unlinked_tables.source_table from unlinked_tables)
)

{{ casemix.findings(['orphan_rows'], columns=['source_table', 'value', 'row_count']) }}
union all
{{ casemix.findings(['identifier_differs'], columns=['source_table', 'encounter_id', 'row_count']) }}
union all
{{ casemix.findings(['identifiers_do_not_match'], columns=['source_table', 'encounter_id']) }}
