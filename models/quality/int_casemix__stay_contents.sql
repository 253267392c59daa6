{{ config(enabled=casemix.is_enabled()) }}

-- What the other tables hold for each stay.
{% set tables = ['diagnoses', 'procedures', 'labs', 'surgeries', 'vitals'] %}

with counts as (
    select
        stays.encounter_id,
        {% for table in tables %}
            sum(case when tallies.source_table = '{{ table }}' then tallies.row_count end) as {{ table }},
        {% endfor %}
        sum(case when tallies.source_table = 'diagnoses' then tallies.principal_count end) as principals,
        sum(case when tallies.source_table = 'diagnoses' then tallies.secondary_count end) as secondaries,
        sum(case when tallies.source_table = 'diagnoses' then tallies.marked_count end) as marked,
        sum(case when tallies.source_table = 'diagnoses' then tallies.markable_count end) as markable,
        min(case when tallies.source_table = 'diagnoses' then tallies.first_principal end) as first_principal,
        max(case when tallies.source_table = 'diagnoses' then tallies.last_principal end) as last_principal
    from {{ ref('int_casemix__tallies') }} as tallies
    inner join {{ casemix.stay_keys() }} as stays
        on tallies.key_name = stays.key_name and tallies.key_value = stays.key_value
    where coalesce(tallies.problem, '') <> 'missing_code'
    group by stays.encounter_id
)

select
    encounters.encounter_id,
    {{ casemix.feed_columns('encounters') }},
    {% for table in tables %}
        coalesce(counts.{{ table }} > 0, false) as has_{{ table }},
    {% endfor %}
    coalesce(counts.principals > 0, false) as has_principal,
    coalesce(counts.first_principal < counts.last_principal, false) as has_several_principals,
    coalesce(counts.secondaries > 0, false) as has_secondaries,
    counts.secondaries,
    {{ casemix.cast_to('double', 'counts.marked') }} / nullif(counts.markable, 0) as share_marked,
    laps.result_count is not null as could_have_laps,
    coalesce(laps.result_count > 0, false) as has_laps_results
from {{ ref('casemix__encounters') }} as encounters
inner join {{ ref('casemix__laps') }} as laps on encounters.encounter_id = laps.encounter_id
left join counts on encounters.encounter_id = counts.encounter_id
