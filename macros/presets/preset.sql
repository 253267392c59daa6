{# The preset that casemix_preset names, or {}. In a preset,
   `tables` gives an input as a `macro` of the tables that it `reads`, for use unless that input's var is set;
   `find` gives one of those tables when no casemix_preset_schema says where they are; and
   `recodings` gives a `macro` that rewrites an input_source(), and the extra columns that it `reads`. #}
{% macro preset() %}
    {% set name = var('casemix_preset', none) %}
    {% if name is none %}
        {{ return({}) }}
    {% endif %}
    {% do casemix.require_known([name | string], casemix.presets(), 'casemix_preset') %}
    {{ return(casemix.presets()[name]()) }}
{% endmacro %}


{% macro presets() %}
    {{ return({'mimic_iv': casemix.mimic_iv_preset, 'tuva': casemix.tuva_preset, 'cihi': casemix.cihi_preset}) }}
{% endmacro %}


{# One of a preset's `tables` as a subquery, or none if a table that it reads is not there. #}
{% macro preset_query(input, query) %}
    {% set schema = casemix.setting('preset_schema') %}
    {% set relations = [] %}
    {% for name in query.reads %}
        {% set relation = casemix._table_in(schema, name) if schema else casemix.preset().find(name) %}
        {% if execute and schema and not relation and input == 'encounters' %}
            {% do casemix.fail(
                'the preset ' ~ casemix.setting('preset') ~ ' reads the table ' ~ name ~ ', which is not in ' ~ schema
                ~ '. Add it, or correct casemix_preset_schema.'
            ) %}
        {% endif %}
        {% do relations.append(relation if relation and casemix.is_built(relation) else none) %}
    {% endfor %}
    {{ return('(' ~ query.macro(*relations) ~ ')' if none not in relations else none) }}
{% endmacro %}


{# `place` is a schema, or database.schema. #}
{% macro _table_in(place, name) %}
    {% set database, _, schema = place.rpartition('.') %}
    {{ return(adapter.get_relation(database or target.get('database'), schema, name) if execute else none) }}
{% endmacro %}
