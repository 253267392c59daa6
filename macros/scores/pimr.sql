{# Public. One row for each row of `encounters`, with its pimr points. docs/macros.md lists the options. #}
{% macro pimr(procedures, encounters, columns={}, encounter_columns={}, code_system=none) %}
    {%- set read = casemix.read_together([['procedures', procedures, columns, code_system], ['encounters', encounters, encounter_columns, none]]) %}
    {%- set rows, stays = '(' ~ read[0] ~ ')', '(' ~ read[1] ~ ')' %}
    {{ casemix.pimr_scores(casemix.index_day_procedures(rows, stays), rows, stays) }}
{% endmacro %}


{# van Walraven and others (2011): the points of the index day's procedures, summed. Two codes for one row of
   Table 3 count once. A stay with no procedure has 0, unless no stay has one. #}
{% macro pimr_scores(index_procedures, all_procedures, stays) %}
    with each_once as (
        select distinct encounter_id, description, points
        from ({{ casemix.pimr_points(index_procedures) }}) as pimr_points
    ),

    totals as (
        select encounter_id, sum(points) as pimr, count(points) = count(*) as is_known
        from each_once
        group by encounter_id
    )

    select
        stays.encounter_id,
        cast(case
            when totals.is_known then totals.pimr
            when totals.encounter_id is null and exists (select 1 from {{ all_procedures }} as procedures) then 0
        end as integer) as pimr
    from {{ stays }} as stays
    left join totals on stays.encounter_id = totals.encounter_id
{% endmacro %}


{# Each of index_day_procedures() with its points in the paper's Table 3, which is the seed casemix_pimr_points. #}
{% macro pimr_points(procedures) %}
    select
        procedures.encounter_id,
        procedures.clean_code,
        table_3.description,
        table_3.source,
        case
            when not procedures.is_readable or procedures.clean_system <> 'cci' then null
            when table_3.prefix is null then 0
            -- The table has this procedure, but the stay does not say whether it was elective.
            when procedures.urgency is null then null
            else table_3.points
        end as points
    from {{ procedures }} as procedures
    left join {{ casemix.lookup_table('casemix_pimr_points') }} as table_3
        on procedures.pimr_prefix = table_3.prefix and coalesce(procedures.urgency, table_3.urgency) = table_3.urgency
{% endmacro %}
