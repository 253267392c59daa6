{# Where an input table comes from: `from` is a relation or subquery, and `columns` gives the `sql` and
   `type` of each contract or passed-through column that it has. None if the table is absent or not built.
   A public macro gives its own `relation` and `renames`; otherwise they come from the vars and the preset. #}
{% macro input_source(table, relation=none, renames={}) %}
    {% set contract = casemix.contract()[table] %}
    {% set is_cihi = relation is none and table == 'diagnoses' and casemix.setting('preset') == 'cihi' %}
    {% set extras = ['diagnosis_type'] if is_cihi else casemix.passthrough_columns() if relation is none and table == 'encounters' else [] %}
    {% if relation is none %}
        {% set relation = casemix.input_relation(table) %}
        {% do casemix.require_known(casemix.setting('columns'), casemix.contract(), 'casemix_columns') %}
        {% set renames = casemix.setting('columns').get(table) or {} %}
    {% endif %}
    {% if relation is none or relation is false or not casemix.is_built(relation) %}
        {{ return(none) }}
    {% endif %}
    {% if '__dbt__cte__' in relation | string and not casemix.is_unit_test() %}
        {% do casemix.fail(table ~ ' is an ephemeral model, whose columns cannot be looked up. Make it a view.') %}
    {% endif %}
    {# Under --empty, dbt-postgres gives a subquery an alias, which could not be followed by ours. #}
    {% set relation = modules.re.sub(' _dbt_limit_subq_\\w+$', '', relation | string) %}

    {% set names = contract.columns | list + extras %}
    {% do casemix.require_kind(renames, {}, 'casemix_columns: ' ~ table) %}
    {% do casemix.require_known(renames, names, 'casemix_columns: ' ~ table) %}
    {% set found = casemix.columns_of(relation) %}
    {% set columns = {} %}
    {% for name in names if name in renames or casemix.column_key(name) in found %}
        {% set column = casemix._mapped_column(table, relation, found, renames.get(name, name)) %}
        {% do columns.update({name: column} if column else {}) %}
    {% endfor %}

    {% for choices in contract.required + extras | batch(1) | list if not choices | select('in', columns) | list %}
        {% do casemix.fail(
            table ~ ' has no column "' ~ choices[0] ~ '". Correct casemix_passthrough.' if table == 'encounters' and choices[0] in extras
            else table ~ ' needs the column ' ~ choices | join(' or ') ~ '. Add it, or give its name in casemix_columns: {'
            ~ table ~ ': {' ~ choices[0] ~ ': your_column}}.'
        ) %}
    {% endfor %}
    {% set source = {'from': relation, 'columns': columns, 'is_staged': 'unreadable_columns' in found} %}
    {% if columns.values() | reject('mapping') | list %}
        {% set source = casemix.unpivoted(table, source, renames) %}
    {% endif %}
    {{ return(casemix.cihi_diagnoses(source) if is_cihi else source) }}
{% endmacro %}


{# The table that an input's var names, or else the preset's, or none. #}
{% macro input_relation(table) %}
    {% set preset = casemix.preset_for(table) %}
    {{ return(ref('casemix', 'base_casemix__' ~ preset ~ '_' ~ table) if preset else casemix.setting(table)) }}
{% endmacro %}


{# What one entry of casemix_columns stands for: a column, none, or a list of those if the table is wide. #}
{% macro _mapped_column(table, relation, found, entry) %}
    {% if entry is none %}
        {{ return(none) }}
    {% elif entry is boolean %}
        {{ return({'sql': casemix.literal(entry), 'type': 'boolean'}) }}
    {% elif entry is mapping %}
        {% do casemix.require_known(entry or [''], ['sql'], 'casemix_columns: ' ~ table) %}
        {% set sql = casemix.mapped_expression(entry.sql, relation, found) %}
        {{ return(dict(casemix.columns_of('(select ' ~ sql ~ ' as computed from ' ~ relation ~ ' as supplied)').computed, sql=sql)) }}
    {% endif %}

    {% set entries = casemix.wide_entries(table, entry) %}
    {% if entries is not none %}
        {% set columns = [] %}
        {% for one in entries %}
            {% do columns.append(casemix._mapped_column(table, relation, found, one)) %}
        {% endfor %}
        {{ return(columns) }}
    {% elif casemix.column_key(entry) not in found %}
        {% do casemix.fail(table ~ ' has no column "' ~ entry ~ '". Correct casemix_columns.') %}
    {% endif %}
    {{ return(casemix.unambiguous(table, found[casemix.column_key(entry)])) }}
{% endmacro %}


{% macro unambiguous(table, column) %}
    {% if column.namesake %}
        {% do casemix.fail(table ~ ' has both ' ~ column.namesake ~ ' and ' ~ column.sql ~ ', which read as one name. Rename one.') %}
    {% endif %}
    {{ return(column) }}
{% endmacro %}


{# An input_source() of `rows` that have the contract's names, and these `types`. #}
{% macro subquery_source(rows, types) %}
    {% set columns = {} %}
    {% for name, type in types.items() %}
        {% do columns.update({name: {'sql': name, 'type': type}}) %}
    {% endfor %}
    {{ return({'from': rows, 'columns': columns, 'is_staged': false}) }}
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
    {% set no_rows = casemix.with_fixtures('select * from ' ~ relation ~ ' as probe') ~ ' where false limit 0' %}
    {% set columns = {} %}
    {% for column in adapter.get_column_schema_from_query(no_rows) %}
        {% set types = [] %}
        {% for family, pattern in families.items() if modules.re.match('(u|big|small|tiny|huge|long)*(' ~ pattern ~ ')', column.dtype | lower) %}
            {% do types.append(family) %}
        {% endfor %}
        {% set key = casemix.column_key(column.name) %}
        {% do columns.update({key: {
            'namesake': columns.get(key, {}).get('sql'),
            'sql': casemix.quote(column.name),
            'type': types | first | default('text'),
            'is_zoned': modules.re.search('(?<!n)tz|with time zone', column.dtype | lower) is not none,
        }}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
