{# The two parts of LAPS that depend on more than one test. `results` are rows of lab_points(). #}

{# The highest urea over the lowest creatinine, in mg/dL if all their results are, and else in SI units.
   1 mg/dL is 88.4 umol/L of creatinine, and 0.357 mmol/L of urea. A result such as <0.2 has a least and a most value,
   and the ratio that it gives is capped to stay inside the top band. #}
{% macro urea_creatinine_ratios(results) %}
    {%- set has_si_unit = "count(case when scored_unit <> 'mg/dl' then 1 end) > 0" %}
    {%- set to_ratio_unit = 'case when ' ~ has_si_unit ~ ' then 1e0 else 88.4e0 / 0.357 end' %}
    select
        encounter_id,
        'urea_creatinine_ratio' as measure,
        coalesce(least_band.points, 0) as points,
        coalesce(least_band.points = most_band.points, true) as is_known,
        case when least_band.points > 0 then least_ratio else most_ratio end as ratio
    from (
        select
            encounter_id,
            max(case when measure = 'urea' then least_si_value end)
                / nullif(min(case when measure = 'creatinine' then most_si_value end), 0) * {{ to_ratio_unit }} as least_ratio,
            max(case when measure = 'urea' then most_si_value end)
                / nullif(min(case when measure = 'creatinine' then least_si_value end), 0) * {{ to_ratio_unit }} as most_ratio,
            case when {{ has_si_unit }} then 'si' else 'us' end as ratio_unit
        from {{ results }}
        where measure in ('urea', 'creatinine') and not is_zero
        group by encounter_id
    ) as ratios
    {%- for end in ['least', 'most'] %}
    {{ casemix.join_band(end ~ '_band', "'urea_creatinine_ratio'", 'ratio_unit', 'least(' ~ end ~ '_ratio, 1e5)') }}
    {%- endfor %}
    where least_ratio is not null
{% endmacro %}


{# A result of 0 stands for a test that was not done, but a white count can be 0.
   It is believed where the stay has no other white count, and no other zero. #}
{% macro zero_white_counts(results) %}
    select encounter_id, max(points) as points
    from {{ results }} as results
    where measure = 'wbc' or is_zero
    group by encounter_id
    having count(case when measure = 'wbc' and is_zero and results.points is not null then 1 end) = count(*)
{% endmacro %}
