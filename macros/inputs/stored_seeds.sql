{# A seed that the command line wrote into the user's project, or no rows if there is none.
   docs/stored-files.md gives the formats. Every column is text. #}
{% macro stored_seed(name) %}
    {% set columns = {
        'fitted_models': ['model_name', 'model_version', 'step', 'stratum', 'term', 'level', 'field', 'value'],
        'validations': ['model_name', 'model_version', 'method', 'step', 'subgroup', 'metric', 'value', 'lower_bound', 'upper_bound'],
        'imported_ccsr': ['code_system', 'code', 'diagnosis_group'],
    }[name] %}
    {% if not casemix.setting(name) %}
        {{ return(casemix.empty_table(columns)) }}
    {% endif %}

    {% set seed = casemix.setting(name) %}
    {% if casemix.is_built(seed) %}
        {% set found = casemix.columns_of(seed) %}
        {% for column in ['format'] + columns if found.get(column, {}).get('type') != 'text' %}
            {% do casemix.damaged_seed(name, 'its column ' ~ column ~ ' is missing, or has lost its column_types') %}
        {% endfor %}
        {% for row in casemix.query_rows_if_built(seed, 'select distinct format from ' ~ seed ~ " where coalesce(format, '') <> '1'") %}
            {% do casemix.fail('casemix_' ~ name ~ ' has rows of format ' ~ row['format'] ~ ', and this casemix reads format 1. Upgrade casemix, or restore the seed.') %}
        {% endfor %}
    {% endif %}
    {{ return('(select ' ~ columns | join(', ') ~ ' from ' ~ seed ~ ')') }}
{% endmacro %}


{% macro damaged_seed(name, how) %}
    {% do casemix.fail('the seed casemix_' ~ name ~ ' was edited or cut short: ' ~ how ~ '. Restore it from version control, or delete it and run casemix again.') %}
{% endmacro %}


{# Users' text is stored in brackets, with the characters that seed loaders mangle as %XX. "none" is null. #}
{% macro stored_text(column) %}
    {% set text = namespace(sql='substr(' ~ column ~ ', 2, length(' ~ column ~ ') - 2)') %}
    {% for code, character in [['27', 39], ['5C', 92], ['0A', 10], ['0D', 13], ['25', 37]] %}
        {% set text.sql = 'replace(' ~ text.sql ~ ", '%" ~ code ~ "', chr(" ~ character ~ '))' %}
    {% endfor %}
    {{ return('case when substr(' ~ column ~ ", 1, 1) = '[' then " ~ text.sql ~ ' end') }}
{% endmacro %}


{% macro stored_number(column) %}
    {{ return(casemix.dialect_sql('try_number', column)) }}
{% endmacro %}
