{# The columns of casemix__encounters that get ratios of their own. Unless casemix_dimensions names them, they are
   the first 10 passed-through columns with at most 1,000 values, which leaves out measurements such as a lactate. #}
{% macro dimensions() %}
    {% set encounters = ref('casemix', 'casemix__encounters') %}
    {% set named = casemix.setting('dimensions') %}
    {% if named %}
        {% set known = casemix.contract().encounters.columns | list + casemix.passthrough_columns() %}
        {% do casemix.require_known(named, known, 'casemix_dimensions') %}
        {{ return(named | unique | list) }}
    {% endif %}

    {% set passed = casemix.setting('passthrough') | map('string') | unique | list %}
    {% set chosen = [] %}
    {% for name in passed if chosen | length < 10 %}
        {% set values = 'select distinct ' ~ casemix.identifier(name) ~ ' from ' ~ encounters ~ ' limit 1001' %}
        {% for row in casemix.query_rows_if_built(encounters, 'select count(*) as n from (' ~ values ~ ') as found') if row.n <= 1000 %}
            {% do chosen.append(name) %}
        {% endfor %}
    {% endfor %}
    {% if chosen != passed and casemix.is_built(encounters) %}
        {% do log(
            'casemix__dimension_mortality leaves out ' ~ passed | reject('in', chosen) | join(', ')
            ~ '. To choose its columns, set casemix_dimensions.', info=true
        ) %}
    {% endif %}
    {{ return(chosen) }}
{% endmacro %}
