{# dbt calls a package's own generate_schema_name for that package's nodes alone, and only here are a node's
   tags known. The name still comes from the project's macro, so that its conventions hold. #}
{% macro generate_schema_name(custom_schema_name, node) %}
    {% set chosen = casemix.setting('aggregate_schema' if 'casemix_aggregate' in node.tags else 'patient_schema') %}
    {% set generate = context.get(project_name, {}).get('generate_schema_name') if project_name != 'casemix' %}
    {{ return((generate or dbt.generate_schema_name)(custom_schema_name or chosen, node)) }}
{% endmacro %}
