{# What the command line asks of dbt. Each query gives variables and outcomes, and no identifier. #}

{# Every enabled spec, resolved. #}
{% macro resolved_specs() %}
    {% set built_with = casemix.built_with() %}
    {% set resolved = {} %}
    {% for name, spec in casemix.model_specs().items() if spec.enabled %}
        {% do resolved.update({name: casemix.resolve_spec(name, spec, built_with)}) %}
    {% endfor %}
    {{ return(resolved) }}
{% endmacro %}


{# A query for each piece of SQL in a spec, which fails if that piece is wrong, by what to say then. #}
{% macro condition_probes(spec) %}
    {% set conditions = {} %}
    {% for reason, condition in spec.exclude + spec.steps | map(attribute='exclude') | map('dictsort') | sum(start=[]) %}
        {% do conditions.update({'population' if reason == 'outside_population' else 'exclude: ' ~ reason: condition}) %}
    {% endfor %}
    {% for label, condition in spec.counts.items() %}
        {% do conditions.update({'counts: ' ~ label: condition}) %}
    {% endfor %}
    {% set probes = {} %}
    {% for key, condition in conditions.items() %}
        {% set message = 'casemix_models: ' ~ spec.name ~ ': ' ~ key ~ ' is not a valid condition.' %}
        {% do probes.update({message: 'select count(*) as n from ' ~ casemix.grains()[spec.grain].features ~ ' as features where ' ~ condition}) %}
    {% endfor %}
    {{ return(probes) }}
{% endmacro %}


{# The queries that give a spec's cohort, within its `period` (from, until). #}
{% macro cohort_queries(spec) %}
    {% set since, until = spec.period['from'], spec.period['until'] %}
    {% set variables = casemix.model_variables(spec) %}
    {% set first = (variables.steps | selectattr('number') | first).number %}
    {% set in_period %}(
        select * from ({{ variables.sql }}) as model_rows
        where true
            {{ "and row_date >= cast('" ~ since ~ "' as date)" if since }}
            {{ "and row_date <= cast('" ~ until ~ "' as date)" if until }}
    ){% endset %}
    {% set cohort = '(select * from ' ~ in_period ~ ' as in_period where status_' ~ first ~ " = 'scored' and observed is not null)" %}
    {# Hashes sort alike under every collation, so each warehouse numbers the rows and patients alike. #}
    {% set patient = casemix.dialect_sql('md5', 'patient_key') %}
    {# Only the keys are sorted: with the variables, a sort would hold the whole cohort in memory. #}
    {% set places %}(
        select
            row_key,
            encounter_id,
            row_number() over (order by {{ patient }}, {{ casemix.dialect_sql('md5', 'row_key') }}) - 1 as row_position,
            dense_rank() over (order by {{ patient }}) - 1 as patient
        from {{ cohort }} as cohort
    ){% endset %}

    {% set terms = variables.steps | map(attribute='terms') | sum(start=[]) %}
    {% set aliases = terms | map(attribute='alias') | list + terms | map(attribute='by_alias') | list
        + variables.steps | map(attribute='strata') | select | map(attribute='alias') | list %}
    {% set rows %}
        select
            places.row_position,
            places.patient,
            coalesce(facility_id, '') as facility,
            {{ casemix.cast_to('double', '12 * extract(year from row_date) + extract(month from row_date) - 1') }} as month_number,
            {% for alias in aliases | select | unique %}{{ alias }}, {% endfor %}
            {% for step in variables.steps %}case when status_{{ step.number }} = 'scored' then 1 else 0 end as reached_{{ step.number }}, {% endfor %}
            {% for label in spec.counts %}count_{{ loop.index }}, {% endfor %}
            {% for label in spec.benchmarks %}benchmark_{{ loop.index }}, {% endfor %}
            observed
        from {{ cohort }} as cohort
        inner join {{ places }} as places on cohort.row_key = places.row_key
    {% endset %}

    {% set items = {} %}
    {% for term in terms if term.kind in ['flags', 'values'] %}
        {% set query %}
            with cohort as (select encounter_id, row_position from {{ places }} as places)
            select cohort.row_position, items.item, items.value
            from cohort
            inner join {{ casemix.item_rows(term, 'cohort') }} as items on cohort.encounter_id = items.encounter_id
        {% endset %}
        {% do items.update({term.name: query}) %}
    {% endfor %}

    {% set flow %}
        select status, count(*) as row_count, count(case when observed = 1 then 1 end) as events
        from (
            select
                observed,
                case when status_{{ first }} = 'scored' and observed is null then 'unknown_outcome' else status_{{ first }} end as status
            from {{ in_period }} as in_period
        ) as statuses
        group by status
    {% endset %}

    {% set splines = {} %}
    {% for term in terms if term.knots and term.name == term.group %}
        {% do splines.update({term.name: {'knots': term.knots, 'sql': 'select ' ~ term.alias ~ ' as x from ' ~ cohort ~ ' as cohort'}}) %}
    {% endfor %}
    {{ return({'steps': variables.steps, 'rows': rows, 'items': items, 'flow': flow, 'splines': splines}) }}
{% endmacro %}
