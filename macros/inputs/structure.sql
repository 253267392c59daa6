{# Stops the build on a broken structure, and otherwise says what is there:
   {'labs': true, 'labs.unit': false, ...}. A table without rows counts as absent. #}
{% macro checked_inputs() %}
    {% set present, read, columns = {}, {}, [] %}
    {% do casemix.require_known(casemix.setting('values'), casemix.contract(), 'casemix_values') %}
    {% for table, contract in casemix.contract().items() %}
        {% set source = casemix.surveyed(table, casemix.input_source(table)) %}
        {% do read.update({table: '(' ~ casemix.read_surveyed(table, source) ~ ')'}) %}
        {% set has_rows = source is not none and casemix._any_row(source['from'], 'true') %}
        {% do present.update({table: has_rows}) %}
        {% do columns.extend(source.columns.values() if has_rows else []) %}
        {% for name, column in contract.columns.items() if 'of' not in column %}
            {% do present.update({table ~ '.' ~ name: has_rows and name in source.columns}) %}
        {% endfor %}

        {% if has_rows %}
            {% do casemix.check_value_maps(table, source) %}
        {% endif %}
        {% if has_rows and table in ['encounters', 'surgeries'] %}
            {% do casemix._require_one_row_each(table, source, read[table], contract.required[0][0]) %}
        {% elif has_rows and table == 'diagnoses' %}
            {% do casemix.counts_principal(source) %}
        {% elif has_rows and table == 'code_sets' %}
            {% do casemix.check_code_sets() %}
        {% elif has_rows and table == 'point_bands' %}
            {% do casemix.check_point_bands() %}
        {% endif %}
    {% endfor %}
    {% do casemix.require_one_clock(columns) %}

    {% do casemix.require_free_names() %}
    {% for name in casemix.passthrough_columns() %}
        {% do present.update({'passthrough.' ~ name: true}) %}
    {% endfor %}
    {% do present.update({
        'encounters.age_years': present['encounters.age_years']
            or present['encounters.birth_date'] and present['encounters.admitted_at'],
        'encounters.died_in_hospital': present['encounters.died_in_hospital']
            or present['encounters.death_date'] and present['encounters.discharged_at'],
        'the simulated stays of the demo': present.encounters
            and not casemix._any_row(read.encounters, "encounter_id not like 'casemix-demo-%'"),
        'procedures in CCI': present.procedures
            and casemix._any_row(read.procedures, casemix.clean_code_system('code_system') ~ " = 'cci'"),
    }) %}
    {# A stray code is no change of system. #}
    {% set shares = run_query(
        "select sum(case when code_system like '%9%' then row_count else 0 end) as icd_9, sum(row_count) as all_rows from "
        ~ '(select code_system, count(*) as row_count from ' ~ read.diagnoses ~ ' as probe group by code_system) as systems'
    ).rows[0] if present.diagnoses else [0, 0] %}
    {% do present.update({
        'diagnoses in ICD-9': 20 * shares[0] > shares[1], 'diagnoses in ICD-10': 20 * (shares[1] - shares[0]) > shares[1],
    }) %}
    {{ return(present) }}
{% endmacro %}


{% macro _any_row(relation, condition) %}
    {{ return(run_query('select 1 as one from ' ~ relation ~ ' as probe where ' ~ condition ~ ' limit 1').rows | length > 0) }}
{% endmacro %}


{# A row that is merely repeated is harmless, so whole rows are compared only once a key repeats. #}
{% macro _require_one_row_each(table, source, rows, key) %}
    {% set counts = run_query(
        'select count(*) - count(' ~ key ~ ') as keyless, count(' ~ key ~ ') - count(distinct ' ~ key ~ ') as repeated from ' ~ rows ~ ' as probe'
    ).rows[0] %}
    {% if counts[0] %}
        {% do casemix.fail(table ~ ': ' ~ counts[0] ~ ' rows have no ' ~ key ~ '. Give each one, or leave those rows out.') %}
    {% endif %}
    {% set conflicts = counts[1] and run_query(
        'select count(*) as conflicts from (select ' ~ key ~ ' from (select distinct * from ' ~ rows
        ~ ' as probe) as different group by ' ~ key ~ ' having count(*) > 1) as repeated'
    ).rows[0][0] %}
    {% if conflicts %}
        {% set column = source.columns[key].sql %}
        {% do casemix.fail(
            table ~ ': ' ~ conflicts ~ ' ' ~ key ~ ' values have two or more different rows. Keep one row for each. To find them:\n'
            ~ 'select ' ~ column ~ ', count(*) from ' ~ source['from'] ~ ' group by 1 having count(*) > 1'
        ) %}
    {% endif %}
{% endmacro %}


{# In a model: whether the gate found this table, or 'table.column'. #}
{% macro is_present(input) -%}
    (select max(value) from {{ ref('casemix', 'int_casemix__inputs') }} where name = '{{ input }}') = 'present'
{%- endmacro %}
