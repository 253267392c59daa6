{# The months that a fit of `spec` must leave out: rows of facility_id, month_start and cause. #}
{% macro months_to_leave_out(spec) %}
    {% set rows %}(
        select encounter_id, status_1 as status, observed, {{ casemix.cast_to('double', 'null') }} as predicted_risk
        from ({{ casemix.model_variables(dict(spec, knots={})).sql }}) as model_rows
    ){% endset %}
    {% set checks = casemix.feed_checks('(' ~ casemix.model_measures(spec, rows) ~ ')') %}
    {{ return(casemix.query_rows(casemix.withheld_months('(' ~ checks ~ ')'))) }}
{% endmacro %}


{# `rows`, which have a facility_id and a month_start, with the `cause` for which a fit of `spec` leaves them out, or null. #}
{% macro with_faults(spec, rows) -%}
    {%- set keys = {} %}
    {%- for month in casemix.months_to_leave_out(spec) %}
        {%- do keys.setdefault(month.cause, []).append((month.month_start | string)[:10] ~ month.facility_id) %}
    {%- endfor -%}
    (
        select *, case
            {%- for cause, months in keys | dictsort %}
            when {{ casemix.cast_to('text', 'month_start') }} || facility_id in ({{ casemix.literals(months | sort) }}) then '{{ cause }}'
            {%- endfor %}
            when false then ''
        end as cause
        from {{ rows }} as feed_rows
    )
{%- endmacro %}
