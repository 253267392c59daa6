{# An input_source() in which each column has what its values say of how to read it. Only text is looked at.
   The SQL that reads a column then holds just the steps that it needs, and what is ambiguous stops the build. #}
{% macro profiled(table, source, uses_vars=true) %}
    {% if not source %}
        {{ return(none) }}
    {% endif %}
    {% set value_maps = (casemix.setting('values').get(table) or {}) if uses_vars else {} %}
    {% set columns = dict(source.columns) %}
    {% do casemix.require_known(value_maps, columns, 'casemix_values: ' ~ table) %}
    {% set moments = {} %}
    {# Cleaning every row costs more than scoring it, so a tidy column is taken as it is. But a user's view
       outlives the rows that were profiled. #}
    {% set is_rebuilt = model.package_name == 'casemix' or model.config.materialized in ['table', 'incremental'] %}
    {% for name, entry in casemix.contract()[table].columns.items() if name in columns %}
        {% set column = dict(columns[name], label=table ~ '.' ~ name, value_map=value_maps.get(name)) %}
        {% if entry.kind in ['date', 'timestamp'] %}
            {% do moments.update({name: column}) %}
        {% elif entry.kind in ['number', 'age', 'result'] %}
            {% set column = casemix.profiled_numbers(source['from'], column) %}
        {% elif entry.kind == 'id' and column.type == 'text' %}
            {% do column.update(is_tidy=casemix._ids_are_tidy(source['from'], column) and is_rebuilt) %}
        {% elif name == 'present_on_admission' %}
            {% do column.update(casemix._profiled_indicator(source['from'], column, entry, is_rebuilt)) %}
        {% elif entry.kind in ['choice', 'yes_no'] and column.type == 'text' and is_rebuilt and not column.value_map %}
            {% set found = casemix._choice_profile(source['from'], column, entry) %}
            {% do column.update(is_padded=found.padded > 0, is_tidy=entry.kind == 'choice' and not found.inexact) %}
        {% endif %}
        {% do columns.update({name: column}) %}
    {% endfor %}
    {% do columns.update(casemix.profiled_dates(table, source['from'], moments)) %}
    {{ return(dict(source, columns=columns)) }}
{% endmacro %}


{# In how many of `rows` the expression `text` is `filled`, is `padded`, and matches each of `patterns`; and any
   other `aggregates` of its `spelling`. Each distinct spelling is tested once, trimmed and in lower case. #}
{% macro profile_text(rows, text, patterns, aggregates={}) %}
    {% set conditions = {
        'filled': 'spelling not in (' ~ casemix.literals(casemix.missing_spellings()) ~ ')',
        'padded': 'lower(given) <> spelling',
    } %}
    {% for name, pattern in patterns.items() %}
        {% do conditions.update({name: casemix.matches('spelling', pattern) ~ ' and ' ~ conditions.filled}) %}
    {% endfor %}
    {% set query %}
        select
            {%- for name, aggregate in aggregates.items() %}
            {{ aggregate }} as {{ name }},
            {%- endfor %}
            {%- for name, condition in conditions.items() %}
            sum(case when {{ condition }} then row_count end) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (
            select given, lower({{ casemix.trimmed('given') }}) as spelling, count(*) as row_count
            from (select {{ text }} as given from {{ rows }} as supplied) as texts
            group by given
        ) as spellings
    {% endset %}
    {{ return(dict(zip(aggregates | list + conditions | list, casemix.query_rows(query)[0].values() | map('int')))) }}
{% endmacro %}


{% macro _choice_profile(rows, column, entry, patterns={}) %}
    {% set exact = 'given is null or given in (' ~ casemix.literals(entry.choices or []) ~ ')' %}
    {{ return(casemix.profile_text(rows, casemix.supplied_text(column), patterns, {'inexact': 'count(case when ' ~ exact ~ ' then null else 1 end)'})) }}
{% endmacro %}


{# Beside Y and N, 0 and 1 mean exempt, as in Medicare's files. Alone, or with a stray letter, they are no and yes. #}
{% macro _profiled_indicator(rows, column, entry, is_rebuilt) %}
    {% set found = casemix._choice_profile(rows, column, entry, {'letters': '^([ynuw]|yes|no)$', 'zeros': '^0([.]0)?$', 'unknown': '^u'}) %}
    {% set is_yes_no = 100 * found.letters < found.filled %}
    {{ return({
        'choices': dict(entry.choices, Y=entry.choices.Y + ['1', '1.0'], N=entry.choices.N + ['0', '0.0']) if is_yes_no else entry.choices,
        'is_padded': found.padded > 0 or not is_rebuilt,
        'is_tidy': is_rebuilt and not (is_yes_no or found.inexact),
        'often_u_or_0': 100 * (found.unknown + (0 if is_yes_no else found.zeros)) > found.filled,
    }) }}
{% endmacro %}


{# Whether the identifiers need no cleaning. Only those that are short or oddly spelled get a closer look.
   Over millions of values, PostgreSQL 15 takes minutes for a `distinct` and seconds for a `group by`. #}
{% macro _ids_are_tidy(rows, column) %}
    {% set ids = '(select ' ~ casemix.supplied_text(column) ~ ' as id from ' ~ rows ~ ' as supplied group by 1)' %}
    {% set is_plain = casemix.matches('id', '^[0-9A-Za-z][^+]{2,}[^.+][0-9A-Za-z]$') %}
    {% set found = casemix.profile_text(
        ids, 'case when not ' ~ is_plain ~ ' then id end', {'rounded': '^[0-9]([.,][0-9]+)?e[+][0-9]+$', 'floating': '[.]0$'},
        {'suspects': 'sum(case when given is not null then row_count end)'}
    ) %}
    {% if found.rounded %}
        {% do casemix.fail(
            column.label ~ ': ' ~ found.rounded ~ ' values look like 1.23E+11, so a spreadsheet has rounded their digits away. '
            ~ 'Export the file again, with that column as text.'
        ) %}
    {% endif %}
    {{ return(found.suspects == found.filled and not (found.padded or found.floating or column.value_map)) }}
{% endmacro %}
