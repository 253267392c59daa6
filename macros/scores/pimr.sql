{# Public. One row for each row of `encounters`, with its pimr points. docs/macros.md lists the options. #}
{% macro pimr(procedures, encounters, columns={}, encounter_columns={}, code_system=none) %}
    {%- set read = casemix.read_together([['procedures', procedures, columns, code_system], ['encounters', encounters, encounter_columns, none]]) %}
    {%- set rows, stays = '(' ~ read[0] ~ ')', '(' ~ read[1] ~ ')' %}
    with totals as (
        select encounter_id, case when count(points) = count(*) then sum(points) end as pimr
        from (
            select distinct encounter_id, description, points
            from ({{ casemix.pimr_parts(casemix.index_day_procedures(rows, stays)) }}) as parts
        ) as rubrics
        group by encounter_id
    )

    select
        stays.encounter_id,
        cast(case
            when totals.encounter_id is not null then totals.pimr
            when exists (select 1 from {{ rows }} as procedures) then 0
        end as integer) as pimr
    from {{ stays }} as stays
    left join totals on stays.encounter_id = totals.encounter_id
{% endmacro %}


{# The points of each of index_day_procedures(): null if it is not in CCI, or they hang on an unknown urgency. #}
{% macro pimr_parts(procedures) %}
    select
        procedures.encounter_id,
        procedures.clean_code,
        table_3.description,
        table_3.source,
        case
            when not procedures.is_readable or procedures.clean_system <> 'cci' then null
            when table_3.prefix is null then 0
            when procedures.urgency is not null then table_3.points
        end as points
    from {{ procedures }} as procedures
    left join {{ ref('casemix', 'casemix_pimr_points') }} as table_3
        on procedures.pimr_prefix = table_3.prefix and coalesce(procedures.urgency, table_3.urgency) = table_3.urgency
{% endmacro %}


{# The procedures on the day of a stay's principal procedure, or else of its first candidate. The paper's candidates
   are therapeutic, which in CCI is section 1. One without a date counts too. `index_at` is the time of the principal
   candidate, or else the first. Urgency is the admission's, but three rubrics are always emergent. #}
{% macro index_day_procedures(procedures, encounters) -%}
    (
        with codes as ({{ casemix.distinct_codes(procedures, 'procedures') }}),

        rubrics as (
            select distinct code_system, code, prefix, always_emergent
            from ({{ casemix.match_codes('codes', ref('casemix', 'casemix_pimr_points'), ['always_emergent']) }}) as matches
        ),

        coded as (
            select
                procedures.encounter_id,
                procedures.is_principal,
                procedures.performed_at,
                codes.clean_system,
                codes.clean_code,
                codes.is_readable and procedures.unreadable_columns is null as is_readable,
                codes.clean_system <> 'cci' or codes.clean_code like '1%' as is_candidate,
                rubrics.prefix as pimr_prefix,
                rubrics.always_emergent
            from {{ procedures }} as procedures
            inner join codes on {{ casemix.same_code('procedures', 'codes') }}
            left join rubrics on {{ casemix.same_code('procedures', 'rubrics') }}
        ),

        dated as (
            select
                *,
                min(case when is_principal then performed_at end) over (partition by encounter_id) as principal_at,
                coalesce(
                    min(case when is_candidate and is_principal then performed_at end) over (partition by encounter_id),
                    min(case when is_candidate then performed_at end) over (partition by encounter_id)
                ) as index_at
            from coded
        )

        select
            dated.*,
            case
                when dated.always_emergent then 'emergent'
                when stays.admission_type = 'elective' then 'elective'
                when stays.admission_type is not null then 'emergent'
            end as urgency
        from dated
        inner join {{ encounters }} as stays on dated.encounter_id = stays.encounter_id
        where dated.performed_at is null
            or not dated.is_readable
            or cast(dated.performed_at as date) = cast(coalesce(dated.principal_at, dated.index_at) as date)
    )
{%- endmacro %}
