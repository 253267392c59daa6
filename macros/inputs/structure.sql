{# Stops the build on a broken structure, and otherwise says what is there:
   {'labs': true, 'labs.unit': false, ...}. A table without rows counts as absent. #}
{% macro checked_inputs() %}
    {% set present, read, columns = {}, {}, [] %}
    {% do casemix.require_known(casemix.setting('values'), casemix.contract(), 'casemix_values') %}
    {% for table, contract in casemix.contract().items() %}
        {% set source = casemix.surveyed(table, casemix.input_source(table)) %}
        {% do read.update({table: '(' ~ casemix.read_surveyed(table, source) ~ ')'}) %}
        {% set has_rows = source is not none and casemix.any_row(source['from']) %}
        {% do present.update({table: has_rows}) %}
        {% do columns.extend(source.columns.values() if has_rows else []) %}
        {% for name, column in contract.columns.items() if 'of' not in column %}
            {% do present.update({table ~ '.' ~ name: has_rows and name in source.columns}) %}
        {% endfor %}

        {% if has_rows %}
            {% do casemix.check_value_maps(table, source) %}
        {% endif %}
        {% if has_rows and table in ['encounters', 'surgeries'] %}
            {% do casemix._require_one_row_each(table, source, read[table]) %}
        {% elif has_rows and table == 'diagnoses' %}
            {% do casemix.counts_principal(source) %}
            {% do present.update({'diagnoses marked U, or exempt as 0': source.columns.get('present_on_admission', {}).get('often_u_or_0')}) %}
        {% endif %}
    {% endfor %}
    {% do casemix.check_code_sets() %}
    {% do casemix.check_point_bands() %}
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
            and not casemix.any_row(read.encounters, "encounter_id not like 'casemix-demo-%'"),
        'procedures in CCI': present.procedures
            and casemix.any_row(read.procedures, casemix.clean_code_system('code_system') ~ " = 'cci'"),
    }) %}
    {# A stray code is no change of system. #}
    {% set shares = casemix.ask(
        "select sum(case when code_system like '%9%' then row_count else 0 end) as icd_9, sum(row_count) as all_rows from "
        ~ '(select code_system, count(*) as row_count from ' ~ read.diagnoses ~ ' as probe group by code_system) as systems'
    )[0] if present.diagnoses else {'icd_9': 0, 'all_rows': 0} %}
    {% do present.update({
        'diagnoses in ICD-9': 20 * shares.icd_9 > shares.all_rows,
        'diagnoses in ICD-10': 20 * (shares.all_rows - shares.icd_9) > shares.all_rows,
    }) %}
    {{ return(present) }}
{% endmacro %}


{# Encounters or surgeries, each once. A row that is merely repeated is harmless. #}
{% macro read_once_each(table) %}
    {% set rows = casemix.read_input(table) %}
    {% set repeats = casemix.input_source(table) and casemix._key_counts(table, '(' ~ rows ~ ')').repeated %}
    {{ return('select distinct * from (' ~ rows ~ ') as supplied' if repeats else rows) }}
{% endmacro %}


{% macro _key_counts(table, rows) %}
    {% set key = casemix.contract()[table].required[0][0] %}
    {{ return(dict(casemix.ask(
        'select count(*) - count(' ~ key ~ ') as keyless, count(' ~ key ~ ') - count(distinct ' ~ key ~ ') as repeated from ' ~ rows ~ ' as probe'
    )[0], key=key)) }}
{% endmacro %}


{# Whole rows are compared only once a key repeats. #}
{% macro _require_one_row_each(table, source, rows) %}
    {% set counts = casemix._key_counts(table, rows) %}
    {% set key = counts.key %}
    {% if counts.keyless %}
        {% do casemix.fail(table ~ ': ' ~ counts.keyless ~ ' rows have no ' ~ key ~ '. Give each one, or leave those rows out.') %}
    {% endif %}
    {% set conflicts = counts.repeated and casemix.ask(
        'select count(*) as conflicts from (select ' ~ key ~ ' from (select distinct * from ' ~ rows
        ~ ' as probe) as different group by ' ~ key ~ ' having count(*) > 1) as repeated'
    )[0].conflicts %}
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
