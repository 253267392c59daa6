{# A ratio with Byar's 95% interval, as three columns, which are null unless the ratio `is_given`. #}
{% macro ratio_columns(is_given='true') -%}
    {%- set o = casemix.cast_to('double', 'observed') -%}
    {%- set e = 'case when ' ~ is_given ~ ' then nullif(expected, 0) end' -%}
    {{ o }} / {{ e }} as ratio,
    case when observed = 0 then 0 else {{ casemix.gamma_quantile(o, '-') }} end / {{ e }} as ratio_lower,
    {{ casemix.gamma_quantile('(' ~ o ~ ' + 1)', '+') }} / {{ e }} as ratio_upper
{%- endmacro %}


{# Observed and expected deaths per stay, as two columns. #}
{% macro rate_columns(cells) -%}
    {{ casemix.cast_to('double', cells ~ '.observed') }} / nullif({{ cells }}.encounters, 0) as observed_rate,
    {{ cells }}.expected / nullif({{ cells }}.encounters, 0) as expected_rate
{%- endmacro %}


{# The 2.5th (-) or 97.5th (+) percentile of a gamma with shape `count`, after Wilson and Hilferty. #}
{% macro gamma_quantile(count, sign) -%}
    {{ count }} * power(1 - 1 / (9 * {{ count }}) {{ sign }} {{ casemix.normal_quantiles()['95'] }} / (3 * sqrt({{ count }})), 3)
{%- endmacro %}


{% macro normal_quantiles() %}
    {{ return({'95': 1.959963984540054, '998': 3.090232306167813}) }}
{% endmacro %}


{# The log of the Poisson chance of `o` or more where o > e, and of `o` or fewer where o < e. Both are doubles.
   A tail is the chance of `o` itself times a continued fraction of the incomplete gamma function. Near a tail of
   0.001, twelve terms give six digits however large the counts are, where a sum would need thousands. #}
{% macro log_poisson_tail(o, e) -%}
    (
        {{ o }} * ln({{ e }}) - {{ e }} - {{ casemix._log_factorial(o) }} + ln(case
            when {{ o }} > {{ e }} then {{ o }} / (
                {%- for n in range(12) %}
                {{ o }} - {{ e }} + {{ n }} + {{ n + 1 }} * {{ e }} / (
                {%- endfor %} {{ o }} - {{ e }} + 12 {{ ')' * 12 }}
            )
            else {{ e }} / (
                {%- for n in range(12) %}
                {{ e }} - {{ o }} + {{ 2 * n }} + {{ n + 1 }} * greatest({{ o }} - {{ n }}, 0) / (
                {%- endfor %} {{ e }} - {{ o }} + 24 {{ ')' * 12 }}
            )
        end)
    )
{%- endmacro %}


{# Stirling's series is poor near zero, so this takes ln((n + 3)!) and then divides out the last three factors. #}
{% macro _log_factorial(n) -%}
    {%- set m = '(' ~ n ~ ' + 3)' -%}
    (
        ({{ m }} + 0.5) * ln({{ m }}) - {{ m }} + 0.9189385332046727
        + 1 / (12 * {{ m }}) - 1 / (360 * power({{ m }}, 3)) + 1 / (1260 * power({{ m }}, 5))
        - ln(({{ n }} + 1) * ({{ n }} + 2) * {{ m }})
    )
{%- endmacro %}


{# The ratio of `recent` deaths over that of `baseline` deaths, with its 95% interval, as three columns.
   Both counts are uncertain, so the interval is normal in the log. #}
{% macro change_columns(baseline, recent) -%}
    {%- set change = recent ~ ' / recent_expected * baseline_expected / nullif(' ~ baseline ~ ', 0)' -%}
    {%- set margin = casemix.normal_quantiles()['95'] ~ ' * sqrt(1e0 / nullif(' ~ baseline ~ ', 0) + 1e0 / nullif(' ~ recent ~ ', 0))' -%}
    {{ change }} as change_ratio,
    {{ change }} / exp({{ margin }}) as change_lower,
    {{ change }} * exp({{ margin }}) as change_upper
{%- endmacro %}
