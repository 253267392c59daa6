{# Where an input table comes from: `from` is a relation or subquery, and `columns` gives the `sql` and
   `type` of each contract or passed-through column that it has. None if the table is absent or not built.
   A public macro gives its own `relation` and `renames`; otherwise they come from the vars. #}
{% macro input_source(table, relation=none, renames={}) %}
    {% set contract = casemix.contract()[table] %}
    {% set passthrough = [] %}
    {% if relation is none %}
        {% set relation = casemix.setting(table) %}
        {% do casemix.require_known(casemix.setting('columns'), casemix.contract(), 'casemix_columns') %}
        {% set renames = casemix.setting('columns').get(table, {}) %}
        {% set passthrough = casemix.passthrough_columns() if table == 'encounters' else [] %}
    {% endif %}
    {% if relation is none or not casemix.is_built(relation) %}
        {{ return(none) }}
    {% endif %}
    {% if '__dbt__cte__' in relation | string %}
        {% do casemix.fail(table ~ ' is an ephemeral model, whose columns cannot be looked up. Make it a view.') %}
    {% endif %}

    {% set found = casemix.columns_of(relation) %}
    {% do casemix.require_known(renames, contract.columns, 'casemix_columns: ' ~ table) %}
    {% set columns = {} %}
    {% for name in contract.columns | list + passthrough %}
        {% set key = casemix.column_key(renames.get(name, name)) %}
        {% if key in found %}
            {% do columns.update({name: found[key]}) %}
        {% elif name in renames or name in passthrough %}
            {% do casemix.fail(
                table ~ ' has no column "' ~ renames.get(name, name) ~ '". Correct '
                ~ ('casemix_columns.' if name in renames else 'casemix_passthrough.')
            ) %}
        {% endif %}
    {% endfor %}

    {% for choices in contract.required if not choices | select('in', columns) | list %}
        {% do casemix.fail(
            table ~ ' needs the column ' ~ choices | join(' or ') ~ '. Add it, or give its name in casemix_columns: {'
            ~ table ~ ': {' ~ choices[0] ~ ': your_column}}.'
        ) %}
    {% endfor %}
    {{ return({'from': relation, 'columns': columns, 'is_staged': 'unreadable_columns' in found}) }}
{% endmacro %}


{# The columns of encounters that the user keeps beside the contract's. #}
{% macro passthrough_columns() %}
    {{ return(casemix.setting('passthrough') | map('string') | reject('in', casemix.contract().encounters.columns) | list) }}
{% endmacro %}


{# Case, padding and punctuation do not tell columns apart: "Encounter ID" is encounter_id. #}
{% macro column_key(name) %}
    {{ return(modules.re.sub('[\\W_]+', '_', name | string | lower).strip('_')) }}
{% endmacro %}


{# A relation's columns by key, each with its quoted name and the family of its type. #}
{% macro columns_of(relation) %}
    {% set families = {
        'boolean': 'bool', 'timestamp': 'timestamp|datetime', 'date': 'date',
        'integer': 'int(?!erval)', 'double': 'double|float|real|decimal|numeric|number|fixed',
    } %}
    {% set columns = {} %}
    {% for column in adapter.get_column_schema_from_query('select * from ' ~ relation ~ ' as probe where false limit 0') %}
        {% set types = [] %}
        {% for family, pattern in families.items() if modules.re.match('(u|big|small|tiny|huge|long)*(' ~ pattern ~ ')', column.dtype | lower) %}
            {% do types.append(family) %}
        {% endfor %}
        {% do columns.update({casemix.column_key(column.name): {'sql': casemix.quote(column.name), 'type': types | first | default('text')}}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
