{# dbt's ref(), or the project's own. dbt calls a package's ref() for that package's nodes alone.
   Under --empty, dbt-postgres writes a subquery with an alias, after which ours would be a syntax error. #}
{% macro ref() %}
    {% set resolve = context.get(project_name, {}).get('ref') if project_name != 'casemix' %}
    {% set relation = (resolve or builtins.ref)(*varargs, **kwargs) %}
    {% if relation.limit == 0 and 'no_rows' in casemix.dialect() %}
        {{ return(relation.render() if relation.is_cte else casemix.dialect_sql('no_rows', relation.render())) }}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}
