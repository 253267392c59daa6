{{ config(enabled=casemix.is_enabled()) }}

-- Rows with a bad value. Staging lists the columns of a row that are unreadable or placeholders, as in ' sex bmi '.
-- Lab results matter only in a stay's window, so int_casemix__lab_findings checks those.
{% set stays = ref('casemix__encounters') %}
{% set problems = ref('int_casemix__problems') %}

with damaged as (
    select
        tallies.*,
        stays.encounter_id
    from {{ ref('int_casemix__tallies') }} as tallies
    inner join {{ stays }} as stays on tallies.key_value = stays.encounter_id
    where tallies.problem is not null or tallies.unreadable_columns is not null
),

bad_codes_and_times as (
    select * from damaged
    where problem is not null
),

unreadable_in_other_tables as (
    select
        damaged.source_table,
        problems.problem,
        damaged.encounter_id,
        damaged.value,
        damaged.row_count
    from damaged
    inner join {{ problems }} as problems on damaged.source_table = problems.source_table
    where damaged.unreadable_columns like '% ' || problems.unreadable_column || ' %'
),

unreadable_in_encounters as (
    select
        problems.source_table,
        problems.problem,
        stays.encounter_id
    from {{ stays }} as stays
    inner join {{ problems }} as problems on stays.unreadable_columns like '% ' || problems.unreadable_column || ' %'
    where problems.source_table = 'encounters' and stays.unreadable_columns is not null
),

placeholders as (
    {% for table, rows in {
        'encounters': stays, 'procedures': ref('stg_casemix__procedures'), 'surgeries': ref('stg_casemix__surgeries')
    }.items() %}
        select
            problems.source_table,
            problems.problem,
            staged.encounter_id
        from {{ rows }} as staged
        inner join {{ problems }} as problems
            on staged.placeholder_columns like '% ' || problems.placeholder_column || ' %'
        where problems.source_table = '{{ table }}' and staged.placeholder_columns is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

{{ casemix.findings(
    ['bad_codes_and_times'], columns=['source_table', 'problem', 'encounter_id', 'detail', 'value', 'row_count']
) }}
union all
{{ casemix.findings(
    ['unreadable_in_other_tables'], columns=['source_table', 'problem', 'encounter_id', 'value', 'row_count']
) }}
union all
{{ casemix.findings(
    ['unreadable_in_encounters', 'placeholders'], columns=['source_table', 'problem', 'encounter_id']
) }}
