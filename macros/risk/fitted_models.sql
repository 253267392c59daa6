{# The version in use of each fitted model, by name: the pinned one, or else the latest, unless that is none.
   A version is a hash of its rows, so one that was edited or cut short is refused. #}
{% macro fitted_models() %}
    {% set stored = ref('casemix', 'stg_casemix__fitted_models') %}
    {% set seed = casemix.stored_seed('fitted_models') %}
    {% set rows = casemix.fetch(stored, 'select * from ' ~ stored ~ " where field in ('latest', 'spec', 'cohort', 'reference_rate')") %}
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
        {% if 'v' ~ casemix.digest(run_query(query).columns[0].values()) != version %}
            {% do casemix.damaged_seed('fitted_models', 'the rows of ' ~ name ~ ' no longer match its version, ' ~ version) %}
        {% endif %}
        {% set own = rows | selectattr('model_name', 'eq', name) | selectattr('model_version', 'eq', version) | list %}
        {% set spec = own | selectattr('field', 'eq', 'spec') | first %}
        {% do models.update({name: {'model_version': version, 'spec': fromjson(spec.text_value), 'reference_rate': casemix._reference_rate(own)}}) %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}


{# The rate that a version's `rows` state. One that states none has the counts of its fit, which may be "under 5". #}
{% macro _reference_rate(rows) %}
    {% set counts = {} %}
    {% for row in rows %}
        {% if row.field == 'reference_rate' %}
            {{ return(row.number_value | float(none)) }}
        {% elif row.field == 'cohort' %}
            {% do counts.update({row.term.split(' (')[0]: row.text_value | replace(',', '') | int}) %}
        {% endif %}
    {% endfor %}
    {% set stays, events = counts.get('Fitted on', 0), counts.get('Events among them', 0) %}
    {{ return(events / stays if events and stays - events >= 5 else none) }}
{% endmacro %}


{# The models that casemix__models found fit to score with, each with its spec. #}
{% macro active_models() %}
    {% set models = ref('casemix', 'casemix__models') %}
    {% set query %}
        select models.model_name, models.model_version, stored.text_value
        from {{ models }} as models
        inner join {{ ref('casemix', 'stg_casemix__fitted_models') }} as stored
            on models.model_name = stored.model_name and models.model_version = stored.model_version
        where models.is_active and stored.field = 'spec'
    {% endset %}
    {% do ref('casemix', 'int_casemix__coefficients') %}
    {% set active = [] %}
    {% for row in casemix.fetch(models, query) | sort(attribute='model_name') %}
        {% do active.append(dict(row, spec=fromjson(row.text_value))) %}
    {% endfor %}
    {{ return(active) }}
{% endmacro %}
