{# Public. One row for each row of `encounters`: laps, and the points of each test.
   docs/macros.md lists the options. #}
{% macro laps(labs, encounters, columns={}, encounter_columns={}, hours_before=none, hours_after=none, from_arrival=none) %}
    {%- do casemix.check_point_bands() %}
    {%- set read = casemix.read_together([['encounters', encounters, encounter_columns, none], ['labs', labs, columns, none]]) %}
    {%- set source = casemix.input_source('encounters', encounters, encounter_columns) %}
    {%- if source and 'admitted_at' not in source.columns %}
        {%- do casemix.fail('LAPS needs admitted_at in encounters. Add it, or give its name in encounter_columns.') %}
    {%- endif %}
    {%- set stays = '(' ~ casemix.stays_of(encounters, read[0]) ~ ')' %}
    {{ casemix.laps_at_admission('(' ~ read[1] ~ ')', casemix.admission_windows(stays, hours_before, hours_after, from_arrival)) }}
{% endmacro %}


{# LAPS in admission_windows(). An unmeasured test scores 0, so stays whose labs never arrived would pass as normal:
   their LAPS is null. #}
{% macro laps_at_admission(results, windows) %}
    with scored as ({{ casemix.laps_in_windows(results, windows) }}),

    gaps as ({{ casemix.feed_gaps('scored', 'result_count is not null', 'result_count > 0') }}),

    -- Fewer than ten results could by chance all be of other tests or times.
    whole_feed as (
        select max(result_count) = 0 and (
            select count(*) from (select 1 as one from {{ results }} as results limit 10) as few -- noqa: AM09
        ) = 10 as is_lost
        from scored
    )

    select
        scored.encounter_id,
        {%- for column in casemix.laps_columns() + ['urea_creatinine_ratio'] %}
        case when gaps.gap is null and not whole_feed.is_lost then scored.{{ column }} end as {{ column }},
        {%- endfor %}
        scored.result_count
    from scored
    cross join whole_feed
    left join gaps on {{ casemix.same_feed('scored', 'gaps') }}
{% endmacro %}
