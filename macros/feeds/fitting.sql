{# The months that a fit of `spec` must leave out, by the measures of its inputs: facility_id, month_start and cause. #}
{% macro months_to_leave_out(spec) %}
    {# Listed by name, the measures of most models give the same query, which then runs once. #}
    {% set names = casemix.query_rows('select measure from ' ~ casemix.measures_of(spec, before_fit=true) ~ ' as measures') %}
    {% set measures %}(
        select 'unfitted' as model_name, * from {{ ref('casemix', 'int_casemix__input_measures') }}
        where measure in ({{ casemix.literals(names | map(attribute='measure') | sort) }})
    ){% endset %}
    {% set checks = casemix.feed_checks(measures) %}
    {% do run_query(casemix.dialect().before_model) if casemix.dialect().before_model %}
    {{ return(casemix.query_rows(casemix.withheld_months('(' ~ checks ~ ')'))) }}
{% endmacro %}


{# The cause for which a fit of `spec` leaves out a row with this facility_id and `date`, or null.
   It is no join, since PostgreSQL would expect so few rows to remain that it would compare each with every other. #}
{% macro fault_at(spec, date) -%}
    {%- set keys = {} %}
    {%- for month in casemix.months_to_leave_out(spec) %}
        {%- do keys.setdefault(month.cause, []).append((month.month_start | string)[:7] ~ month.facility_id) %}
    {%- endfor %}
    {%- set month = 'substr(' ~ casemix.cast_to('text', 'coalesce(' ~ date ~ ', ' ~ casemix.no_date() ~ ')') ~ ', 1, 7)' -%}
    case
        {%- for cause, months in keys | dictsort %}
        when {{ month }} || coalesce(facility_id, '') in ({{ casemix.literals(months | sort) }}) then '{{ cause }}'
        {%- endfor %}
        when false then ''
    end
{%- endmacro %}
