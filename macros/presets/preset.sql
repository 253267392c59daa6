{# The preset that casemix_preset names, or {}. In a preset,
   `tables` gives an input as a `macro` of the tables that it `reads`, for use unless that input's var is set;
   `find` gives one of those tables when no casemix_preset_schema says where they are;
   `optional` names those of them that a macro does without, and is given none for; and
   `recodings` gives a `macro` that rewrites an input_source(), and the extra columns that it `reads`. #}
{% macro preset() %}
    {% set name = casemix.given('preset') %}
    {% if name is none %}
        {{ return({}) }}
    {% endif %}
    {% do casemix.require_known([name | string], casemix.presets(), 'casemix_preset') %}
    {{ return(casemix.presets()[name]()) }}
{% endmacro %}


{% macro presets() %}
    {{ return({'mimic_iv': casemix.mimic_iv_preset, 'tuva': casemix.tuva_preset, 'cihi': casemix.cihi_preset}) }}
{% endmacro %}


{# One of a preset's `tables` as a subquery, or none if a table that it needs is not there. #}
{% macro preset_query(input, query) %}
    {% set schema = casemix.setting('preset_schema') %}
    {% set relations, lacking = [], [] %}
    {% for name in query.reads %}
        {% set is_needed = name not in casemix.preset().get('optional', []) %}
        {% set relation = casemix._table_in(schema, name) if schema else casemix.preset().find(name) %}
        {% if execute and schema and is_needed and not relation and input == 'encounters' %}
            {% do casemix.fail(
                'the preset ' ~ casemix.setting('preset') ~ ' reads the table ' ~ name ~ ', which is not in ' ~ schema
                ~ '. Add it, or correct casemix_preset_schema.'
            ) %}
        {% endif %}
        {% do relations.append(relation if relation and casemix.is_built(relation) else none) %}
        {% do lacking.extend([name] if is_needed and relations[-1] is none else []) %}
    {% endfor %}
    {{ return(none if lacking else '(' ~ query.macro(*relations) ~ ')') }}
{% endmacro %}


{# `place` is a schema, or database.schema. #}
{% macro _table_in(place, name) %}
    {% set database, _, schema = place.rpartition('.') %}
    {{ return(adapter.get_relation(database or target.get('database'), schema, name) if execute else none) }}
{% endmacro %}


{# A column of any type as trimmed text, null if blank. #}
{% macro filled_text(column) %}
    {{ return('nullif(' ~ casemix.trimmed(casemix.cast_to('text', column)) ~ ", '')") }}
{% endmacro %}


{# filled_text() of a column that an extract of `relation` may have left out. #}
{% macro optional_text(relation, name, alias) %}
    {{ return(casemix.filled_text(alias ~ '.' ~ name) if name in casemix.columns_of(relation) else casemix.cast_to('text', 'null')) }}
{% endmacro %}


{# A short numeric code in one spelling, whether or not it was once loaded as a number: 02 and 2.0 are 2. #}
{% macro without_padding_zeros(text) %}
    {{ return(casemix.replace_matches(text, '^0*([0-9]{1,2})([.]0*)?$', '$1')) }}
{% endmacro %}
