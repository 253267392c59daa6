{# Whether a value is beyond the tolerance of what is usual: a share in its odds, a count or a level in itself.
   Only a fall matters, but for a level, of which the one nearer to the test's `typical` is taken to be right. #}
{% macro is_far(value, usual, tolerance) -%}
    case scale
        when 'level' then abs({{ value }} - {{ usual }}) > ln({{ tolerance }}) and abs({{ value }} - typical) > abs({{ usual }} - typical)
        when 'count' then {{ value }} * {{ tolerance }} < {{ usual }}
        else {{ value }} * (1 - {{ usual }}) * {{ tolerance }} + 1e-9 < {{ usual }} * (1 - {{ value }})
    end
{%- endmacro %}


{# The variance of one trial of a measure whose mean is `value`. #}
{% macro variance_of(value) -%}
    case scale when 'level' then power(ln(peer_tolerance), 2) when 'count' then abs({{ value }}) else abs({{ value }} * (1 - {{ value }})) end
{%- endmacro %}


{# The log of the likelihood ratio that the means `a` and `b`, of `m` and `n` trials, differ.
   Chance gives more than x less often than exp(-x). #}
{% macro evidence_of_difference(a, m, b, n) -%}
    {%- set pooled = '(({0} * {1} + {2} * {3}) / ({1} + {3}))'.format(a, m, b, n) -%}
    case
        when scale = 'level' then power({{ a }} - {{ b }}, 2) / {{ casemix.variance_of(a) }} / (2 / {{ m }} + 2 / {{ n }})
        else {{ m }} * {{ casemix._divergence(a, pooled) }} + {{ n }} * {{ casemix._divergence(b, pooled) }}
    end
{%- endmacro %}


{# Kullback-Leibler divergence between two shares, or two counts, less the terms that cancel in the sum above. #}
{% macro _divergence(a, b) -%}
    {%- set part = '{0} * ln(greatest({0}, 1e-12) / greatest({1}, 1e-12))' -%}
    ({{ part.format(a, b) }} + case when scale = 'count' then 0 else {{ part.format('(1 - ' ~ a ~ ')', '(1 - ' ~ b ~ ')') }} end)
{%- endmacro %}
