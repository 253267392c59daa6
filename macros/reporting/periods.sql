{# The measures that can be summed again later. The query must have counted stays as `stays`, joined to `encounters`. #}
{% macro additive_columns() -%}
    {%- set transferred = 'when encounters.transferred_out then' -%}
    count(*) as encounters,
    {{ casemix.whole_sum('stays.observed') }} as observed,
    sum(stays.predicted_risk) as expected,
    sum(stays.predicted_risk * (1 - stays.predicted_risk)) as variance,
    {{ casemix.whole_sum('case ' ~ transferred ~ ' 1 when not encounters.transferred_out then 0 end') }} as transfers,
    {{ casemix.whole_sum('case ' ~ transferred ~ ' 0 else stays.observed end') }} as observed_without_transfers,
    sum(case {{ transferred }} 0 else stays.predicted_risk end) as expected_without_transfers
{%- endmacro %}


{# Warehouses give sums of integers types of their own, which a contract would refuse. #}
{% macro whole_sum(expression) %}
    {{ return(casemix.cast_to('bigint', 'sum(' ~ expression ~ ')')) }}
{% endmacro %}


{# Sums monthly rows by `keys`, over all time and by year, quarter and month. Undated stays have a null period. #}
{% macro period_totals(months, keys, counts=['encounters', 'observed'], amounts=['expected']) %}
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
        {%- for name in counts + amounts %}
        {{ casemix.whole_sum(name) if name in counts else 'sum(' ~ name ~ ')' }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from periods
    group by {{ keys }}, period_grain, period_start
{% endmacro %}


{% macro start_of_period(grain, date) -%}
    case {{ grain }}
        {%- for name in ['year', 'quarter', 'month'] %}
        when '{{ name }}' then {{ casemix.dialect_sql('period_start', name, date) }}
        {%- endfor %}
    end
{%- endmacro %}


{# Whether a period lies wholly between a model's first and last discharge.
   The query must join int_casemix__model_totals as `totals`. #}
{% macro is_complete(grain, period_start) -%}
    coalesce(
        {{ period_start }} >= totals.first_date
        and {{ period_start }} < {{ casemix.start_of_period(grain, casemix.dialect_sql('add_days', 'totals.last_date', 1)) }},
        true
    )
{%- endmacro %}
