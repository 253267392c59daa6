{# Every index, ours and the user's: {score: {code_set, is_own, on_diagnoses, on_procedures}}. #}
{% macro index_catalog() %}
    {% set indices = {} %}
    {% for code_set, conditions in casemix.conditions().items() %}
        {% for score in conditions.scores %}
            {% do indices.update({score: {'code_set': code_set, 'is_own': false, 'on_diagnoses': 1, 'on_procedures': 0}}) %}
        {% endfor %}
    {% endfor %}
    {% for name, own in casemix.own_code_sets().items() %}
        {% do indices.update({name: dict(own, is_own=true)}) %}
    {% endfor %}
    {{ return(indices) }}
{% endmacro %}
