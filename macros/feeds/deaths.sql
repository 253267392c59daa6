{# The `measure` of deaths that stop, from `days` (facility_id, feed_date, stays, observed, expected).
   A spell without a death is too long if it expects 13 at the facility's rate on its other days: chance gives one such
   spell in 400,000 deaths. That rate is drawn towards 1 by `prior` deaths, so that it is known even if there are none. #}
{% macro spells_without_deaths(days, measure, prior) %}
    with numbered as (
        select
            *,
            count(case when observed > 0 then 1 end) over (partition by facility_id order by feed_date rows unbounded preceding) as spell,
            sum(observed) over (partition by facility_id) as all_observed,
            sum(expected) over (partition by facility_id) as all_expected
        from {{ days }} as days
    ),

    spells as (
        select
            *,
            sum(case when observed = 0 then expected end) over (partition by facility_id, spell) as spell_expected
        from numbered
    ),

    judged as (
        select
            *,
            {{ casemix.dialect_sql('period_start', 'month', 'feed_date') }} as month_start,
            observed = 0 and spell_expected * (all_observed + {{ prior }}) >= 13 * (all_expected - spell_expected + 10) as has_stopped
        from spells
    )

    select
        facility_id,
        month_start,
        'all' as among,
        '' as case_mix,
        '{{ measure }}' as measure,
        sum(stays) as stays,
        sum(expected) as weight,
        sum(expected) * sum(expected) / sum(stays) as squares,
        sum(case when has_stopped then 0 else expected end) as total,
        sum(expected) as effect
    from judged
    group by facility_id, month_start
{% endmacro %}
