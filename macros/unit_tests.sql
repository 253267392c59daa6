{% macro is_unit_test() %}
    {{ return(execute and model.resource_type == 'unit_test') }}
{% endmacro %}


{# dbt adds a unit test's given rows only to the finished SQL, so a query that runs before that must bring its own. #}
{% macro with_fixtures(sql) %}
    {% set fixtures = [] %}
    {% for id in (model.depends_on.nodes if casemix.is_unit_test() else []) %}
        {% set node = builtins.ref.manifest.nodes[id] %}
        {% set name = '__dbt__cte__' ~ (node.cte_name or node.identifier) %}
        {% if name in sql %}
            {# dbt's fixture takes the types of its columns from `this`. #}
            {% set tested = this %}
            {% do context.update(this=api.Relation.create_from(adapter.config, node).incorporate(type='table')) %}
            {% do fixtures.append(name ~ ' as (' ~ render(node.raw_code) ~ '\n)') %}
            {% do context.update(this=tested) %}
        {% endif %}
    {% endfor %}
    {{ return('with ' ~ fixtures | join(', ') ~ ' select * from (' ~ sql ~ ') as probe' if fixtures else sql) }}
{% endmacro %}


{# Whether a var names a table that this unit test is not given. var() would fail on it, so it is read as written. #}
{% macro names_table_not_given(key) %}
    {% set written = adapter.config.vars.to_dict() %}
    {% set written = dict(dict(written, **written.get('casemix') or {}), **adapter.config.cli_vars) %}
    {% set table = modules.re.search('(\\w+)["\'] *[)] *[}]', written.get(key) | string) %}
    {{ return(table and table[1] not in builtins.ref.manifest.nodes.values() | map(attribute='name')) }}
{% endmacro %}


{# In a unit test, ref() knows only what is given, and dbt cannot read a package's seed for that. So the table is
   looked for where the project has dbt build it. #}
{% macro built_table(name) %}
    {% set configs = dict(adapter.config.seeds, **adapter.config.seeds.get('casemix') or {}) %}
    {% set schema = casemix.generate_schema_name(configs.get('+schema') or configs.get('schema'), dict(model, tags=[])) | trim %}
    {% set relation = adapter.get_relation(model.database, schema, name) %}
    {% if not relation %}
        {% do casemix.fail('this unit test reads ' ~ name ~ ', which is not in ' ~ schema ~ '. Run `dbt build --select ' ~ name ~ '` first.') %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}
