{# An input table in the contract's names and types. An absent column is null and an absent table is empty.
   `unreadable_columns` lists the columns of a row whose value was there and could not be read, and
   `placeholder_columns` those whose value only stood for a missing one. #}
{% macro read_input(table, relation=none, renames={}, code_system=none) %}
    {{ return(casemix.read_together([[table, relation, renames, code_system]])[0]) }}
{% endmacro %}


{# The user's code_sets or point_bands. The package's scores take them from staging. The gate comes before that, and
   a user's model may be in a project that builds none, so those read them. #}
{% macro own_rows(table) %}
    {% set is_staged = model.package_name == 'casemix' and model.name != 'int_casemix__inputs' %}
    {{ return(casemix.lookup_table('stg_casemix__' ~ table) if is_staged else '(' ~ casemix.read_input(table) ~ ')') }}
{% endmacro %}


{# read_input() of each list of its arguments, for tables whose times will be compared. #}
{% macro read_together(inputs) %}
    {% set queries, columns = [], [] %}
    {% for table, relation, renames, code_system in inputs %}
        {% set source = casemix.input_source(table, relation, renames) %}
        {% if source and source.is_staged and relation is not none %}
            {% do queries.append('select * from ' ~ relation) %}
        {% else %}
            {% set source = casemix.profiled(table, source, uses_vars=relation is none) %}
            {% do columns.extend(source.columns.values() if source else []) %}
            {% set rows = casemix.read_profiled(table, source, code_system) %}
            {% if source and table in casemix.code_shapes() %}
                {% set rows = casemix.coded_rows(table, rows, casemix._default_code_system(table, source, code_system)) %}
            {% endif %}
            {% do queries.append(rows) %}
        {% endif %}
    {% endfor %}
    {% do casemix.require_one_clock(columns) %}
    {{ return(queries) }}
{% endmacro %}


{% macro read_profiled(table, source, code_system=none) %}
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

    {%- set unreadable, placeholders = {}, {} %}
    {%- for name, column in contract.columns.items() %}
        {%- if readings[name].can_fail %}
            {%- do unreadable.update({name: 'parsed.' ~ name ~ ' is null and given_' ~ name ~ ' is not null'}) %}
        {%- endif %}
        {%- if name in supplied and column.kind in ['date', 'timestamp'] %}
            {%- do placeholders.update({name: casemix.is_placeholder_date('parsed', name)}) %}
        {%- endif %}
    {%- endfor %}
    {%- set parses_dates = supplied.items() | selectattr('0', 'in', placeholders) | selectattr('1.type', 'eq', 'text') | list %}

    select
        {%- for name in readings %}
        {%- if name in placeholders %}
        {#- Follow-up that ends at the end of time is not missing: it goes on. #}
        case when ({{ placeholders[name] }}) {{ 'and followed_until < current_date' if name == 'followed_until' }} then null else {{ name }} end as {{ name }},
        {%- else %}
        {{ name }},
        {%- endif %}
        {%- endfor %}
        {%- for name in extras %}
        extra_{{ loop.index }} as {{ casemix.identifier(name) }},
        {%- endfor %}
        {{ casemix._names_where(unreadable) }} as unreadable_columns,
        {{ casemix._names_where(placeholders) }} as placeholder_columns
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
        {{ casemix.dialect().compute_once if parses_dates }}
    ) as parsed
{% endmacro %}


{# The names whose conditions hold, as in " sex age_years ", or null if none does. #}
{% macro _names_where(conditions) -%}
    case when false {%- for condition in conditions.values() %} or ({{ condition }}){% endfor %}
        then {{ casemix.cast_to('text', "' '") }} {%- for name, condition in conditions.items() %}
            || case when {{ condition }} then '{{ name }} ' else '' end
        {%- endfor %}
    end
{%- endmacro %}


{# A select list of the columns of read_input(), from `alias`. `changed` gives the SQL of those that differ. #}
{% macro input_columns(table, alias, changed, extras=[]) -%}
    {%- for name in casemix.contract()[table].columns | list + extras + ['unreadable_columns', 'placeholder_columns'] %}
        {%- set column = casemix.identifier(name) if name in extras else name %}
        {{ changed[name] ~ ' as ' if name in changed else alias ~ '.' }}{{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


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


{# In a model: whether the gate found this table, or 'table.column'. #}
{% macro is_present(input) -%}
    (select max(value) from {{ ref('casemix', 'int_casemix__inputs') }} where name = '{{ input }}') = 'present'
{%- endmacro %}
