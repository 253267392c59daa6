{# What a check on a ratio sums over its `stays`, which have observed, predicted_risk, is_counted, is_withheld and
   is_unfollowed. #}
{% macro check_columns() -%}
    count(case when stays.is_counted then 1 end) as encounters,
    count(case when stays.is_counted and stays.observed = 1 then 1 end) as observed,
    sum(case when stays.is_counted then stays.predicted_risk else 0 end) as expected,
    count(case when stays.is_withheld then 1 end) as encounters_withheld,
    {{ casemix.unfollowed_columns() }}
{%- endmacro %}


{# Sums of check_columns(), as if each risk were multiplied by `factor`. #}
{% macro scaled_check_columns(factor) -%}
    {{ casemix.whole_sum('encounters') }} as encounters,
    {{ casemix.whole_sum('observed') }} as observed,
    sum({{ factor }} * expected) as expected,
    {{ casemix.whole_sum('encounters_withheld') }} as encounters_withheld,
    sum({{ factor }} * expected - {{ factor }} * {{ factor }} * (expected - variance)) as variance,
    {{ casemix.whole_sum('unfollowed_transfers') }} as unfollowed_transfers,
    sum({{ factor }} * expected_unfollowed) as expected_unfollowed
{%- endmacro %}
