{{ config(enabled=casemix.is_enabled()) }}

with months as (
    select
        model_name,
        facility_id,
        month_start,
        {{ casemix.cast_to('text', "'diagnosis_group'") }} as dimension,
        diagnosis_group as value,
        encounters,
        observed,
        expected,
        deaths_not_counted,
        encounters_withheld,
        main_fault,
        variance,
        unfollowed_transfers,
        expected_unfollowed,
        transfers,
        observed_without_transfers,
        expected_without_transfers,
        observed_at_least,
        expected_at_least,
        expected_without_peers
    from {{ ref('int_casemix__monthly_sums') }}
    -- depends_on: {{ ref('int_casemix__placed_stays') }}
    {% for name in casemix.dimensions() %}
        union all
        select
            stays.model_name,
            stays.facility_id,
            stays.month_start,
            {{ casemix.literal(name) }} as dimension,
            {{ casemix.cast_to('text', 'encounters.' ~ casemix.identifier(name)) }} as value,
            {{ casemix.additive_columns() }},
            null as expected_without_peers
        from {{ ref('int_casemix__placed_stays') }} as stays
        left join {{ ref('casemix__encounters') }} as encounters on stays.encounter_id = encounters.encounter_id
        where stays.compare_hospitals and {{ casemix.is_reported() }}
        group by stays.model_name, stays.facility_id, stays.month_start, encounters.{{ casemix.identifier(name) }}
    {% endfor %}
)

select * from ({{ casemix.compare_facilities('months', within=['dimension', 'value']) }}) as compared
