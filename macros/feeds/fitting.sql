{# The months that a fit of `spec` must leave out: rows of facility_id, month_start and cause. #}
{% macro months_to_leave_out(spec) %}
    {% set rows %}(
        select encounter_id, status_1 as status, observed, {{ casemix.cast_to('double', 'null') }} as predicted_risk
        from ({{ casemix.model_variables(dict(spec, knots={})).sql }}) as model_rows
    ){% endset %}
    {% set checks = casemix.feed_checks('(' ~ casemix.model_measures(spec, rows) ~ ')') %}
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
