{# An input table in the contract's names and types. An absent column is null and an absent table is empty.
   `unreadable_columns` lists the columns of a row whose value was there and could not be read. #}
{% macro read_input(table, relation=none, renames={}, code_system=none) %}
    {{ return(casemix.read_together([[table, relation, renames, code_system]])[0]) }}
{% endmacro %}


{# read_input() of each list of its arguments, for tables whose times will be compared. #}
{% macro read_together(inputs) %}
    {% set queries, columns = [], [] %}
    {% for table, relation, renames, code_system in inputs %}
        {% set source = casemix.input_source(table, relation, renames) %}
        {% if source and source.is_staged and relation is not none %}
            {% do queries.append('select * from ' ~ relation) %}
        {% else %}
            {% set source = casemix.surveyed(table, source, uses_vars=relation is none) %}
            {% do columns.extend(source.columns.values() if source else []) %}
            {% do queries.append(casemix.read_surveyed(table, source, code_system)) %}
        {% endif %}
    {% endfor %}
    {% do casemix.require_one_clock(columns) %}
    {{ return(queries) }}
{% endmacro %}


{% macro read_surveyed(table, source, code_system=none) %}
    {%- set contract = casemix.contract()[table] %}
    {%- set supplied = source.columns if source else {} %}
    {%- set code_system = casemix._default_code_system(table, source, code_system) %}

    {%- set readings = {} %}
    {%- for name, column in contract.columns.items() %}
        {%- do readings.update({name: casemix.reading(
            column, supplied.get(column.get('of', name)), 'given_' ~ name, table ~ '.' ~ name
        )}) %}
    {%- endfor %}
    {%- if code_system %}
        {%- do readings.code_system.update(value="coalesce(nullif(given_code_system, ''), " ~ casemix.literal(code_system) ~ ')') %}
    {%- endif %}
    {%- set extras = supplied | reject('in', readings) | list %}

    select
        {%- for name in readings %}
        {{ name }},
        {%- endfor %}
        {%- for name in extras %}
        extra_{{ loop.index }} as {{ casemix.identifier(name) }},
        {%- endfor %}
        {%- set checked = readings.items() | selectattr('1.can_fail') | map('first') | list %}
        case when false {%- for name in checked %} or ({{ name }} is null and given_{{ name }} is not null){% endfor %}
            then {{ casemix.cast_to('text', "' '") }} {%- for name in checked %}
                || case when {{ name }} is null and given_{{ name }} is not null then '{{ name }} ' else '' end
            {%- endfor %}
        end as unreadable_columns
    from (
        select
            given.*
            {%- for name, reading in readings.items() %},
            {{ reading.value }} as {{ name }}
            {%- endfor %}
        from (
            select
                {%- for name, reading in readings.items() %}
                {{ reading.given }} as given_{{ name }}{{ ',' if not loop.last }}
                {%- endfor %}
                {%- for name in extras %},
                {{ supplied[name].sql }} as extra_{{ loop.index }}
                {%- endfor %}
            from {{ source['from'] ~ ' as supplied' if source else '(select 1 as one) as supplied where false' }}
        ) as given
    ) as parsed
{% endmacro %}


{# Whether a row of read_input() has a value in one of `columns` that could not be read. #}
{% macro is_unreadable(alias, columns) %}
    {% set tests = [] %}
    {% for column in columns %}
        {% do tests.append(alias ~ ".unreadable_columns like '% " ~ column ~ " %'") %}
    {% endfor %}
    {{ return('coalesce(' ~ tests | join(' or ') ~ ', false)') }}
{% endmacro %}


{% macro _default_code_system(table, source, override) %}
    {% set name = casemix.contract()[table].get('code_system_var') %}
    {% set system = casemix.setting(name, override) if name else none %}
    {% if name and source and not system and 'code_system' not in source.columns %}
        {% do casemix.fail(
            table ~ ' has no code_system column, and casemix never guesses one. Add the column, or set casemix_'
            ~ name ~ ' (code_system, in a macro) to one of: ' ~ casemix.code_shapes()[table] | join(', ') ~ '.'
        ) %}
    {% endif %}
    {% if system %}
        {% do casemix.require_known([casemix.column_key(system) | replace('_', '')], casemix.code_shapes()[table], 'casemix_' ~ name) %}
    {% endif %}
    {{ return(system) }}
{% endmacro %}


{# Diagnoses, labs and vital signs are too big to copy for nothing. But where a rebuilt table takes the views
   on it down, a view here would let the user's rebuild drop our outputs before the gate has spoken. #}
{% macro staging_materialization() %}
    {{ return(casemix.long_view() if casemix.dialect().views_survive_rebuilds else 'table') }}
{% endmacro %}
