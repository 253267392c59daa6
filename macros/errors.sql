{# The markers let the command line cut our message out of dbt's. #}
{% macro fail(message) %}
    {% do exceptions.raise_compiler_error('casemix: ' ~ message ~ ' (casemix)') %}
{% endmacro %}


{# Refuses any of `names` that is not `known`. `where` is the var or key that holds them. #}
{% macro require_known(names, known, where) %}
    {% for name in names if name not in known %}
        {% do casemix.fail(where ~ ': "' ~ name ~ '" is not known. Choose from: ' ~ known | join(', ') ~ '.') %}
    {% endfor %}
{% endmacro %}


{# Refuses a value of another kind than `example`. Null is of every kind, and an example of text or null allows all. #}
{% macro require_kind(value, example, where) %}
    {% set kind = casemix._kind_of(example) %}
    {% if kind and value is not none and kind != casemix._kind_of(value) %}
        {% do casemix.fail(where ~ ' must be ' ~ kind ~ ', not ' ~ value ~ '.') %}
    {% endif %}
{% endmacro %}


{% macro _kind_of(value) %}
    {{ return(
        'true or false' if value is boolean
        else 'a number' if value is number
        else 'a mapping' if value is mapping
        else 'a list' if value is sequence and value is not string
        else none
    ) }}
{% endmacro %}
