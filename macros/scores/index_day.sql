{# The procedures of each stay's index day: that of its principal procedure, or else of its first therapeutic one
   (`is_candidate`; in CCI, section 1). One without a date counts too. `index_at` is the time of the principal therapeutic
   procedure, or else of the first. Urgency is the admission's, but three procedures are emergent in any admission. #}
{% macro index_day_procedures(procedures, encounters) -%}
    (
        with codes as ({{ casemix.distinct_codes(procedures, 'procedures') }}),

        rubrics as (
            select distinct code_system, code, prefix, always_emergent
            from ({{ casemix.match_codes('codes', casemix.lookup_table('casemix_pimr_points'), ['always_emergent']) }}) as matches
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
