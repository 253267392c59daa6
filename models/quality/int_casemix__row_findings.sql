{{ config(enabled=casemix.is_enabled()) }}

-- Rows that are damaged, or that belong to no stay. Extra rows are harmless; rows that a stay has lost are not.
{# Under this share of stays with rows, a table that is mostly orphans is not merely a wider extract. #}
{% set least_shares = {'diagnoses': 0.5, 'labs': 0.1, 'procedures': 0.02, 'surgeries': 0, 'vitals': 0} %}
{% set loose_key = casemix.replace_matches('lower(key_value)', '^0+|[.]0+$') %}
{% set contents = ref('int_casemix__stay_contents') %}

with damaged as (
    select
        tallies.*,
        stays.encounter_id
    from {{ ref('int_casemix__tallies') }} as tallies
    inner join {{ ref('casemix__encounters') }} as stays on tallies.key_value = stays.encounter_id
    where tallies.problem is not null or tallies.unreadable_columns is not null
),

orphans as (
    select
        tallies.source_table,
        tallies.key_name,
        tallies.key_value,
        tallies.value,
        tallies.row_count
    from {{ ref('int_casemix__tallies') }} as tallies
    left join {{ casemix.stay_keys() }} as stays
        on tallies.key_name = stays.key_name and tallies.key_value = stays.key_value
    where stays.encounter_id is null
),

-- A window does the work of a join here, since no planner can tell how few or many the orphans are.
lookalikes as (
    select
        {% for table in least_shares %}
            sum(case when source_table = '{{ table }}' then row_count end) over (partition by key_name, loose_key)
                as {{ table }},
        {% endfor %}
        encounter_id
    from (
        select
            encounter_id,
            null as source_table,
            key_name,
            {{ loose_key }} as loose_key,
            null as row_count
        from {{ casemix.stay_keys() }} as stays
        where exists (select 1 from orphans)
        union all
        select
            null as encounter_id,
            source_table,
            key_name,
            {{ loose_key }} as loose_key,
            row_count
        from orphans
    ) as stays_and_orphans
)

select {{ casemix.finding('source_table', 'problem', detail='detail', value='value', row_count='row_count') }}
from damaged
where problem is not null

union all

select
    {{ casemix.finding(
        'source_table', "'orphan_rows'", 'null', value='coalesce(key_value, value)', row_count='row_count'
    ) }}
from orphans

{% for table, least_share in least_shares.items() %}
    {% set of_table = " where source_table = '" ~ table ~ "')" %}
    union all
    {{ casemix.column_findings(
        'unreadable', table, '(select * from damaged' ~ of_table, value='value', row_count='row_count'
    ) }}
    union all
    {{ casemix.findings_where(
        table, 'lookalikes', {'identifier_differs': 'encounter_id is not null and ' ~ table ~ ' > 0'}, row_count=table
    ) }}
    union all
    {{ casemix.findings_where(table, contents, {'identifiers_do_not_match': [
        table ~ ' = 0',
        '(select sum(row_count) from orphans' ~ of_table ~ ' >= 10',
        '2 * (select sum(row_count) from orphans' ~ of_table ~ ' > (select sum(row_count) from ' ~ ref('int_casemix__tallies') ~ of_table,
        '(select count(nullif(' ~ table ~ ', 0)) <= ' ~ least_share ~ ' * count(*) from ' ~ contents ~ ')',
    ] | join(' and ')}) }}
{% endfor %}
