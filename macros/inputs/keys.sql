{# Encounters or surgeries, each once. A row that is merely repeated is harmless. #}
{% macro read_once_each(table) %}
    {% set rows = casemix.read_input(table) %}
    {% set repeats = casemix.input_source(table) and casemix._key_counts(table, '(' ~ rows ~ ')').repeated %}
    {{ return('select distinct * from (' ~ rows ~ ') as supplied' if repeats else rows) }}
{% endmacro %}


{% macro _key_counts(table, rows) %}
    {% set key = casemix.contract()[table].required[0][0] %}
    {{ return(dict(casemix.query_rows(
        'select count(*) - count(' ~ key ~ ') as keyless, count(' ~ key ~ ') - count(distinct ' ~ key ~ ') as repeated from ' ~ rows ~ ' as probe'
    )[0], key=key)) }}
{% endmacro %}


{# Whole rows are compared only once a key repeats. #}
{% macro require_one_row_each(table, source, rows) %}
    {% set counts = casemix._key_counts(table, rows) %}
    {% set key = counts.key %}
    {% if counts.keyless %}
        {% do casemix.fail(table ~ ': ' ~ counts.keyless ~ ' rows have no ' ~ key ~ '. Give each one, or leave those rows out.') %}
    {% endif %}
    {% set conflicts = counts.repeated and casemix.query_rows(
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
