{# The version in use of each fitted model, by name: the pinned one, or else the latest, unless that is none.
   A version is a hash of its rows, so one that was edited or cut short is refused. #}
{% macro fitted_models() %}
    {% set stored = casemix.lookup_table('stg_casemix__fitted_models') %}
    {% set seed = casemix.stored_seed('fitted_models') %}
    {% set rows = casemix.query_rows_if_built(stored, 'select * from ' ~ stored ~ " where field in ('latest', 'spec')") %}
    {% set versions = {} %}
    {% for row in rows if row.field == 'latest' %}
        {% do versions.update({row.model_name: row.model_version}) %}
    {% endfor %}
    {% for row in rows if row.model_name not in versions %}
        {% do casemix.damaged_seed('fitted_models', row.model_name ~ ' has no latest version') %}
    {% endfor %}
    {% for name, version in casemix.setting('model_versions').items() if casemix.is_built(stored) %}
        {% do casemix.require_known([name], versions, 'casemix_model_versions') %}
        {% set kept = rows | selectattr('model_name', 'eq', name) | map(attribute='model_version') | unique | list %}
        {% do casemix.require_known([version], kept, 'casemix_model_versions: ' ~ name) %}
        {% do versions.update({name: version}) %}
    {% endfor %}

    {% set models = {} %}
    {% for name, version in versions | dictsort if version != 'none' %}
        {% set query %}
            select coalesce({{ ['step', 'stratum', 'term', 'level', 'field', 'value'] | join(" || ',' || ") }}, '') as line
            from {{ seed }} as seed
            where model_name = {{ casemix.literal(name) }} and model_version = {{ casemix.literal(version) }} and coalesce(field, '') <> 'latest'
        {% endset %}
        {% if 'v' ~ casemix.digest(casemix.query_rows(query) | map(attribute='line')) != version %}
            {% do casemix.damaged_seed('fitted_models', 'the rows of ' ~ name ~ ' no longer match its version, ' ~ version) %}
        {% endif %}
        {% set spec = rows | selectattr('field', 'eq', 'spec') | selectattr('model_name', 'eq', name) | selectattr('model_version', 'eq', version) | first %}
        {% do models.update({name: {'model_version': version, 'spec': fromjson(spec.text_value)}}) %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}


{# The models that casemix__models found fit to score with. A spec is left with only the candidates that selection
   kept, so that the others cost nothing, and a row that lacks one can still be scored. #}
{% macro active_models() %}
    {% set models = casemix.lookup_table('casemix__models') %}
    {% set query %}
        select distinct models.model_name, models.model_version, stored.field, stored.term, stored.text_value
        from {{ models }} as models
        inner join {{ casemix.lookup_table('stg_casemix__fitted_models') }} as stored
            on models.model_name = stored.model_name and models.model_version = stored.model_version
        where models.is_active and stored.field in ('spec', 'estimate')
    {% endset %}
    {% do ref('casemix', 'int_casemix__coefficients') %}
    {% set active = [] %}
    {% for name, rows in casemix.query_rows_if_built(models, query) | groupby('model_name') %}
        {% set spec = fromjson((rows | selectattr('field', 'eq', 'spec') | first).text_value) %}
        {% set kept = rows | map(attribute='term') | list %}
        {% for step in spec.steps %}
            {% set rejected = step.terms | selectattr('candidate') | rejectattr('name', 'in', kept) | list %}
            {% do step.update(terms=step.terms | reject('in', rejected) | list) %}
        {% endfor %}
        {% do active.append({'model_name': name, 'model_version': rows[0].model_version, 'spec': spec}) %}
    {% endfor %}
    {{ return(active) }}
{% endmacro %}
