{# What places a row of encounters in a feed: its facility, month and admission type. None is null. #}
{% macro feed_columns(stays) -%}
    {%- set first_known_time = 'coalesce(' ~ stays ~ '.admitted_at, ' ~ stays ~ '.discharged_at)' -%}
    coalesce({{ stays }}.facility_id, '') as facility_id,
    coalesce(substr({{ casemix.cast_to('text', first_known_time) }}, 1, 7), '') as month,
    coalesce({{ stays }}.admission_type, '') as admission_type
{%- endmacro %}


{% macro same_feed(left, right) -%}
    {%- for name in ['facility_id', 'month', 'admission_type'] %}{{ ' and ' if not loop.first }}{{ left }}.{{ name }} = {{ right }}.{{ name }}{% endfor %}
{%- endmacro %}


{# The feed_columns() of the `stays` that lack what others have, with the name of that `gap`. Elective stays often
   have no labs, so each stay that `could_have` it is expected to be like those of its admission type. A gap has under
   a quarter of an expected 15 or more stays, which chance brings about at most 4 times in 10,000 tries. #}
{% macro feed_gaps(stays, could_have, has) %}
    select * from (
        select
            facility_id,
            month,
            admission_type,
            case
                {%- for part, label in {
                    'facility_id': "'facility ' || coalesce(nullif(facility_id, ''), 'unknown')",
                    'month': "'month ' || coalesce(nullif(month, ''), 'unknown')",
                    'facility_id, month': "'facility ' || facility_id || ' in ' || month",
                }.items() %}
                when sum(expected) over (partition by {{ part }}) >= 15
                    and 4 * sum(observed) over (partition by {{ part }}) < sum(expected) over (partition by {{ part }})
                    then {{ label }}
                {%- endfor %}
            end as gap
        from (
            select
                *,
                {{ casemix.cast_to('double', 'stays') }} * sum(observed) over (partition by admission_type)
                    / sum(stays) over (partition by admission_type) as expected
            from (
                select facility_id, month, admission_type, count(*) as stays, count(case when {{ has }} then 1 end) as observed
                from {{ stays }}
                where {{ could_have }}
                group by facility_id, month, admission_type
            ) as cells
        ) as expectations
    ) as compared
    where gap is not null
{% endmacro %}
