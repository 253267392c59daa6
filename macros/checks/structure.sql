{# Stops the build on a broken structure, and otherwise says what is there:
   {'labs': true, 'labs.unit': false, ...}. A table without rows counts as absent, except under --empty. #}
{% macro checked_inputs() %}
    {% set present, read, columns = {}, {}, [] %}
    {% do casemix.require_known(casemix.setting('values'), casemix.contract(), 'casemix_values') %}
    {% for table, contract in casemix.contract().items() %}
        {% set source = casemix.profiled(table, casemix.input_source(table)) %}
        {% do read.update({table: '(' ~ casemix.read_profiled(table, source) ~ ')'}) %}
        {% set has_rows = source is not none and (casemix.is_empty_build() or casemix.any_row(source['from'])) %}
        {% do present.update({table: has_rows}) %}
        {% do columns.extend(source.columns.values() if has_rows else []) %}
        {% for name, column in contract.columns.items() if 'of' not in column %}
            {% do present.update({table ~ '.' ~ name: has_rows and name in source.columns}) %}
        {% endfor %}

        {% if has_rows %}
            {% do casemix.check_value_maps(table, source) %}
        {% endif %}
        {% if has_rows and table in ['encounters', 'surgeries'] %}
            {% do casemix.require_one_row_each(table, source, read[table]) %}
        {% elif has_rows and table == 'facilities' %}
            {% set columns_by_key = casemix.facility_key('facility_id') ~ ' as facility_id, facility_name, lower(peer_group) as peer_group' %}
            {% do casemix.require_one_row_each(table, source, '(select ' ~ columns_by_key ~ ' from ' ~ read[table] ~ ' as listed)') %}
        {% elif has_rows and table == 'diagnoses' %}
            {% do casemix.require_principal(source) %}
            {% do present.update({'diagnoses marked U, or exempt as 0': source.columns.get('present_on_admission', {}).get('often_u_or_0')}) %}
        {% endif %}
    {% endfor %}
    {% do casemix.check_code_sets() %}
    {% do casemix.check_point_bands() %}
    {% do casemix.require_one_clock(columns) %}

    {% do casemix._require_free_names() %}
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
    {% set shares = casemix.query_rows(
        "select sum(case when code_system like '%9%' then row_count else 0 end) as icd_9, sum(row_count) as all_rows from "
        ~ '(select code_system, count(*) as row_count from ' ~ read.diagnoses ~ ' as probe group by code_system) as systems'
    )[0] if present.diagnoses and not casemix.is_empty_build() else {'icd_9': 0, 'all_rows': 0} %}
    {% do present.update({
        'diagnoses in ICD-9': 20 * shares.icd_9 > shares.all_rows,
        'diagnoses in ICD-10': 20 * (shares.all_rows - shares.icd_9) > shares.all_rows,
    }) %}
    {{ return(present) }}
{% endmacro %}


{# A passed-through column or a code set under one of our names would be scored in its place. #}
{% macro _require_free_names() %}
    {% set names, seed = casemix.passthrough_columns(), casemix.setting('code_sets') %}
    {% if seed %}
        {% set own = 'select distinct code_set from ' ~ casemix.own_codes() ~ ' as own_codes where not is_addition' %}
        {% do names.extend(casemix.query_rows_if_built(seed, own) | map(attribute='code_set')) %}
    {% endif %}
    {% if names or seed %}
        {% set features, weights = casemix.lookup_table('casemix_feature_names'), casemix.lookup_table('casemix_index_weights') %}
        {% set ours = 'select feature_name from ' ~ features ~ ' union all select score from ' ~ weights %}
        {% set taken = casemix.query_rows_if_built(weights, ours) | map(attribute='feature_name') | list
            + casemix.wide_columns(['elixhauser']).flags | map('replace', '.', '_') | list
            + casemix.contract().encounters.columns | list + casemix.contract().surgeries.columns | list %}
        {% for name in names %}
            {% if casemix.column_key(name) in taken %}
                {% do casemix.fail('the name "' ~ name ~ '" is taken. Give that passed-through column or code set another.') %}
            {% endif %}
            {% do taken.append(casemix.column_key(name)) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
