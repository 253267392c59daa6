{{ config(enabled=casemix.is_enabled()) }}

-- How much of each table belongs to each stay.
{% set tables = casemix.checked_tables()[1:] %}

with contents as (
    select
        stays.encounter_id,
        {% for table in tables %}
            sum(case when tallies.source_table = '{{ table }}' then tallies.row_count end) as {{ table }},
        {% endfor %}
        sum(case when tallies.source_table = 'diagnoses' then tallies.principal_count end) as principals,
        sum(case when tallies.source_table = 'diagnoses' then tallies.secondary_count end) as secondaries,
        min(case when tallies.source_table = 'diagnoses' then tallies.first_principal end)
        < max(case when tallies.source_table = 'diagnoses' then tallies.last_principal end) as has_several_principals
    from {{ ref('int_casemix__tallies') }} as tallies
    inner join {{ casemix.stay_keys() }} as stays
        on tallies.key_name = stays.key_name and tallies.key_value = stays.key_value
    where coalesce(tallies.problem, '') <> 'missing_code'
    group by stays.encounter_id
)

select
    encounters.encounter_id,
    {{ casemix.feed_columns('encounters') }},
    {% for name in tables + ['principals', 'secondaries'] %}
        {{ casemix.cast_to('bigint', 'coalesce(contents.' ~ name ~ ', 0)') }} as {{ name }},
    {% endfor %}
    coalesce(contents.has_several_principals, false) as has_several_principals,
    laps.result_count as laps_results
from {{ ref('casemix__encounters') }} as encounters
inner join {{ ref('casemix__laps') }} as laps on encounters.encounter_id = laps.encounter_id
left join contents on encounters.encounter_id = contents.encounter_id
