{{ config(enabled=casemix.is_enabled()) }}

-- Facilities and months that lack what the others have. Elective stays often have no labs, so each stay is
-- expected to be like those of its admission type. A gap has under a quarter of an expected 15 or more stays,
-- which chance brings about at most 4 times in 10,000 tries.
{% set contents = ref('int_casemix__stay_contents') %}
{% set feeds = [
    ['labs', 'gone_missing', 'laps_results is not null', 'laps_results > 0'],
    ['diagnoses', 'gone_missing', 'true', 'diagnoses > 0'],
    ['diagnoses', 'secondaries_gone_missing', 'diagnoses > 0', 'diagnoses > principals'],
] %}

with cells as (
    select
        {% for _, _, could_have, has in feeds %}
            count(case when {{ could_have }} then 1 end) as stays_{{ loop.index }},
            count(case when {{ has }} then 1 end) as observed_{{ loop.index }},
        {% endfor %}
        facility_id,
        month,
        admission_type
    from {{ contents }}
    group by facility_id, month, admission_type
),

expectations as (
    select
        {% for feed in feeds %}
            {{ casemix.cast_to('double', 'stays_' ~ loop.index) }}
            * sum(observed_{{ loop.index }}) over (partition by admission_type)
            / nullif(sum(stays_{{ loop.index }}) over (partition by admission_type), 0) as expected_{{ loop.index }},
        {% endfor %}
        *
    from cells
),

gaps as (
    select
        {% for feed in feeds %}
            {% set n = loop.index %}
            case
                {% for part, label in {
                    'facility_id': "'facility ' || coalesce(nullif(facility_id, ''), 'unknown')",
                    'month': "'month ' || coalesce(nullif(month, ''), 'unknown')",
                    'facility_id, month': "'facility ' || facility_id || ' in ' || month",
                }.items() %}
                    {% set expected = 'sum(expected_' ~ n ~ ') over (partition by ' ~ part ~ ')' %}
                    when
                        {{ expected }} >= 15
                        and 4 * sum(observed_{{ n }}) over (partition by {{ part }}) < {{ expected }}
                        then {{ label }}
                {% endfor %}
            end as gap_{{ n }},
        {% endfor %}
        facility_id,
        month,
        admission_type
    from expectations
)

{% for table, problem, could_have, _ in feeds %}
    {{ 'union all' if not loop.first }}
    select {{ casemix.finding(casemix.literal(table), casemix.literal(problem), detail='gaps.gap_' ~ loop.index) }}
    from {{ contents }} as stays
    inner join gaps
        on
            stays.facility_id = gaps.facility_id and stays.month = gaps.month
            and stays.admission_type = gaps.admission_type
    where gaps.gap_{{ loop.index }} is not null and {{ could_have }}
{% endfor %}
