{# The measures that can be summed again later. The query must have int_casemix__placed_stays as `stays`, joined to
   `encounters`, and keep the rows for which is_reported(). #}
{% macro additive_columns() -%}
    {%- set stayed = 'case when stays.is_counted and not coalesce(encounters.transferred_out, false) then {} else 0 end' -%}
    {%- set at_least = 'case when stays.is_at_least then {} else 0 end' -%}
    {{ casemix.counted_columns() }},
    {{ casemix.unfollowed_columns() }},
    {{ casemix.whole_sum(
        'case when stays.is_unfollowed then 1 when stays.is_counted then case encounters.transferred_out when true then 1 when false then 0 end end'
    ) }} as transfers,
    {{ casemix.whole_sum(stayed.format('stays.observed')) }} as observed_without_transfers,
    sum({{ stayed.format('stays.predicted_risk') }}) as expected_without_transfers,
    {{ casemix.whole_sum(at_least.format('stays.observed')) }} as observed_at_least,
    sum({{ at_least.format('stays.predicted_risk') }}) as expected_at_least
{%- endmacro %}


{# Those of additive_columns() that every ratio needs. The digits before `main_fault` make its max() the cause
   that has lasted longest. #}
{% macro counted_columns() -%}
    count(case when stays.is_counted then 1 end) as encounters,
    count(case when stays.is_counted and stays.observed = 1 then 1 end) as observed,
    sum(case when stays.is_counted then stays.predicted_risk else 0 end) as expected,
    count(case when stays.has_event and not stays.is_counted then 1 end) as deaths_not_counted,
    count(case when stays.is_withheld then 1 end) as encounters_withheld,
    max({{ casemix.cast_to('text', '10000 + stays.months_of_cause') }} || stays.fault) as main_fault
{%- endmacro %}


{# Those that _unseen_deaths() needs as well. #}
{% macro unfollowed_columns() -%}
    sum(case when stays.is_counted then stays.predicted_risk * (1 - stays.predicted_risk) else 0 end) as variance,
    count(case when stays.is_unfollowed then 1 end) as unfollowed_transfers,
    sum(case when stays.is_unfollowed then stays.predicted_risk else 0 end) as expected_unfollowed
{%- endmacro %}


{% macro is_reported() -%}
    (stays.is_counted or stays.is_withheld or stays.has_event or stays.is_unfollowed)
{%- endmacro %}


{% macro main_cause() %}{{ return('substr(main_fault, 6)') }}{% endmacro %}


{# From the sums of counted_columns(): ok, or why there is no ratio. #}
{% macro ratio_status() -%}
    {%- set status -%}
        case
            when encounters = 0 then coalesce({{ casemix.main_cause() }}, 'no_stays_counted')
            when encounters_withheld > encounters then {{ casemix.main_cause() }}
            else 'ok'
        end
    {%- endset -%}
    {{ casemix.cast_to('text', status) }}
{%- endmacro %}


{# Warehouses give sums of integers types of their own, which a contract would refuse. #}
{% macro whole_sum(expression) %}
    {{ return(casemix.cast_to('bigint', 'sum(' ~ expression ~ ')')) }}
{% endmacro %}


{# Sums monthly rows by `keys`, over all time and by year, quarter and month. Undated stays have a null period. #}
{% macro period_totals(months, keys, counts=['encounters', 'observed'], amounts=['expected'], labels=[]) %}
    with periods as (
        select
            months.*,
            grains.period_grain,
            {{ casemix.start_of_period('grains.period_grain', 'months.month_start') }} as period_start
        from {{ months }} as months
        cross join (
            {{ casemix.constant_rows({'period_grain': 'text'}, [['all'], ['year'], ['quarter'], ['month']]) }}
        ) as grains
    )

    select
        {{ keys }},
        period_grain,
        period_start,
        {%- for name in labels %}
        max({{ name }}) as {{ name }},
        {%- endfor %}
        {%- for name in counts + amounts %}
        {{ casemix.whole_sum(name) if name in counts else 'sum(' ~ name ~ ')' }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from periods
    group by {{ keys }}, period_grain, period_start
{% endmacro %}


{# Whether a period lies wholly within the dates for which discharges are complete, and has no short month.
   The query must join int_casemix__model_totals as `totals`, and have join_short_periods(). #}
{% macro is_complete(grain, period_start) -%}
    short_periods.period_start is null and coalesce(
        {{ period_start }} >= totals.first_date
        and {{ period_start }} < {{ casemix.start_of_period(grain, casemix.dialect_sql('add_days', 'totals.complete_through', 1)) }},
        true
    )
{%- endmacro %}


{# All time has a null period_start, which equals nothing. #}
{% macro same_period(left, right) -%}
    {{ left }}.period_grain = {{ right }}.period_grain
    and coalesce({{ left }}.period_start, {{ casemix.no_date() }}) = coalesce({{ right }}.period_start, {{ casemix.no_date() }})
{%- endmacro %}


{# A null `facility` stands for the whole network. #}
{% macro join_short_periods(grain, period_start, facility='null') -%}
    left join {{ ref('casemix', 'int_casemix__short_periods') }} as short_periods
        on {{ grain }} = short_periods.period_grain and {{ period_start }} = short_periods.period_start
        and coalesce({{ facility }}, '') = short_periods.facility_id
{%- endmacro %}
