{# The preset that gives an input, or none. Those of Tuva and MIMIC-IV are models, in models/staging/presets. #}
{% macro preset_for(table) %}
    {% set name = casemix.setting('preset') %}
    {% do casemix.require_known([] if name is none else [name], ['mimic_iv', 'tuva', 'cihi'], 'casemix_preset') %}
    {% set is_given = table in ['encounters', 'diagnoses', 'procedures', 'labs'] and casemix.setting(table) is none %}
    {{ return(name if is_given and name != 'cihi' else none) }}
{% endmacro %}


{# A table that a preset reads, or none if it is not there. #}
{% macro preset_table(name) %}
    {% set place, preset = casemix.setting('preset_schema'), casemix.setting('preset') %}
    {% if place %}
        {% set database, _, schema = place.rpartition('.') %}
        {{ return(adapter.get_relation(database or target.get('database'), schema, name) if execute else none) }}
    {% elif preset == 'mimic_iv' %}
        {{ return(casemix._mimic_iv_services() if name == 'services' else source('mimic_iv', name)) }}
    {% endif %}
    {# Tuva builds lab_result only from clinical data. #}
    {% set exists = preset == 'tuva' and (name != 'lab_result' or var('clinical_enabled', false) | string | lower == 'true') %}
    {{ return(ref('the_tuva_project', 'core__' ~ name) if exists else none) }}
{% endmacro %}


{% macro required_preset_table(name) %}
    {% set relation = casemix.preset_table(name) %}
    {% if execute and not relation %}
        {% do casemix.fail(
            'the preset ' ~ casemix.setting('preset') ~ ' reads the table ' ~ name ~ ', which is not in '
            ~ casemix.setting('preset_schema') ~ '. Add it, or correct casemix_preset_schema.'
        ) %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}


{# dbt cannot parse a source() that is not declared, and says which are only once it runs.
   Undeclared, the table is looked for beside admissions. #}
{% macro _mimic_iv_services() %}
    {% if not execute %}
        {{ return(none) }}
    {% endif %}
    {% set declared = graph.sources.values() | selectattr('source_name', 'eq', 'mimic_iv') | map(attribute='name') | list %}
    {% if 'services' not in declared %}
        {% set admissions = source('mimic_iv', 'admissions') %}
        {% set found = adapter.get_relation(admissions.database, admissions.schema, 'services') %}
        {# In a shared schema, a table of so common a name may be someone else's. #}
        {{ return(found if found and 'curr_service' in casemix.columns_of(found) else none) }}
    {% endif %}
    {% set services = source('mimic_iv', 'services') %}
    {# dbt-duckdb reads an `external` source from a file, which is in no schema. #}
    {{ return(services if services.external or adapter.get_relation(services.database, services.schema, services.identifier) else none) }}
{% endmacro %}


{% macro tuva_stays() -%}
    (select * from {{ casemix.required_preset_table('encounter') }} as encounters where lower(trim(encounter_type)) = 'acute inpatient')
{%- endmacro %}


{# Tuva keeps the clinical records that their source has withdrawn, under the source's own status. #}
{% macro tuva_is_withdrawn(status) -%}
    ({{ casemix.replace_matches('lower(coalesce(' ~ status ~ ", ''))", '[^a-z]') }} in ('cancelled', 'canceled', 'enteredinerror', 'refuted'))
{%- endmacro %}


{# A column of any type as trimmed text, null if blank. #}
{% macro filled_text(column) %}
    {{ return('nullif(' ~ casemix.trimmed(casemix.cast_to('text', column)) ~ ", '')") }}
{% endmacro %}


{# filled_text() of a column that an extract of `relation` may have left out. #}
{% macro optional_text(relation, name, alias) %}
    {% set is_there = casemix.is_built(relation) and name in casemix.columns_of(relation) %}
    {{ return(casemix.filled_text(alias ~ '.' ~ name) if is_there else casemix.cast_to('text', 'null')) }}
{% endmacro %}


{# A short numeric code in one spelling, whether or not it was once loaded as a number: 02 and 2.0 are 2. #}
{% macro without_padding_zeros(column) %}
    {{ return(casemix.replace_matches(casemix.filled_text(column), '^0*([0-9]{1,2})([.]0*)?$', '$1')) }}
{% endmacro %}
