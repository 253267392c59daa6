{# What a model can be of: its table of features, that table's key, and the date that places a row in time. #}
{% macro grains() %}
    {{ return({
        'stay': {'features': ref('casemix', 'int_casemix__features'), 'key': 'encounter_id', 'date': 'discharge_date'},
        'surgery': {'features': ref('casemix', 'int_casemix__surgery_features'), 'key': 'surgery_id', 'date': 'surgery_date'},
    }) }}
{% endmacro %}


{# A spec's variables, for fitting and for scoring alike. Returns
     steps: the spec's, with each term as one variable (a spline becomes several) under its `alias`,
     sql: one row for each stay or surgery, with the variables, `observed`, and `status_<step>`.
   With `only_received` added to the spec, the rows are the transfers in, even those that continue an episode. #}
{% macro model_variables(spec) %}
    {% set grain = casemix.grains()[spec.grain] %}
    {% set context = {'columns': casemix.columns_of(grain.features), 'rows': grain.features, 'aliases': {}, 'unreadable': {}} %}
    {% for name, column in casemix.chronic_columns().items() if spec.chronic_only %}
        {% do context.columns.update({name: {'sql': column, 'type': 'integer'}}) %}
    {% endfor %}
    {% set outcome = casemix.outcome_columns(spec, context) %}
    {% set not_a_row = [['impossible_stay', 'is_impossible_in_episode' if spec.episodes else 'is_impossible']] %}
    {% do not_a_row.append(['later_stay', 'place_in_episode > 1']) if spec.episodes and not spec.only_received %}
    {% set gaps = casemix.unseen_code_systems(spec).values() | list + context.unreadable.items() | list %}
    {% set steps = [] %}
    {% set statuses = {} %}

    {% for step in spec.steps %}
        {% set terms = [] %}
        {% for term in step.terms %}
            {% do terms.extend(casemix._variables_of(term, spec.knots, context)) %}
            {% do gaps.extend(context.unreadable.items()) %}
            {% if term.known_when %}
                {% do gaps.append(['missing_' ~ term.name, 'not (' ~ term.known_when ~ ')']) %}
            {% endif %}
            {% for column in term.columns if term.kind in ['number', 'spline', 'product'] and not step.imputation %}
                {% do gaps.append(['missing_' ~ column, casemix._number(column, context) ~ ' is null']) %}
            {% endfor %}
        {% endfor %}
        {% set strata = step.strata and dict(
            step.strata, variable='levels of ' ~ step.strata.column, alias=casemix._alias(casemix._level(step.strata.column, context), context)
        ) %}
        {% do steps.append(dict(step, terms=terms, strata=strata)) %}
        {% set unreadable = [['unreadable_value', casemix.is_unreadable('features', step.reads)]] if step.reads else [] %}
        {% do statuses.update({step.number: not_a_row + unreadable + spec.exclude + step.exclude.items() | list + gaps}) %}
    {% endfor %}

    {% set sql %}
        select
            {{ grain.key }} as row_key,
            encounter_id,
            patient_key,
            facility_id,
            diagnosis_group,
            {{ grain.date }} as row_date,
            {{ casemix.feed_date('features') }} as feed_date,
            {%- for expression, alias in context.aliases.items() %}
            {{ expression }} as {{ alias }},
            {%- endfor %}
            {%- for number, reasons in statuses.items() %}
            case
                {%- for reason, condition in reasons | unique(attribute=1, case_sensitive=true) %}
                when {{ condition }} then {{ casemix.literal(reason | string) }}
                {%- endfor %}
                when true then 'scored'
            end as status_{{ number }},
            {%- endfor %}
            {%- for label, condition in spec.counts.items() %}
            case when {{ condition }} then 1 else 0 end as count_{{ loop.index }},
            {%- endfor %}
            {%- for score in spec.benchmarks.values() %}
            {%- set is_column = score in context.columns or score in casemix.passthrough_columns() or score in casemix.index_catalog() %}
            {{ casemix._number(score, context) if is_column else casemix.cast_to('double', score) }} as benchmark_{{ loop.index }},
            {%- endfor %}
            {{ outcome.observed }} as observed,
            {{ outcome.has_event }} as has_event
        from {{ grain.features }} as features
        {%- if spec.chronic_only %}
        left join {{ ref('casemix', 'int_casemix__chronic_indices') }} as chronic on features.encounter_id = chronic.casemix_chronic_encounter_id
        {%- endif %}
        {{ 'where is_transfer_received' if spec.only_received }}
    {% endset %}
    {{ return({'steps': steps, 'sql': sql}) }}
{% endmacro %}


{% macro _variables_of(term, knots, context) %}
    {% if term.kind in ['flags', 'values', 'risk'] %}
        {{ return([casemix.with_earlier_options(term)]) }}
    {% elif term.kind == 'category' %}
        {{ return([dict(term, alias=casemix._alias(casemix._level(term.columns[0], context), context))]) }}
    {% endif %}

    {% set factors = [] %}
    {% for column in term.columns %}
        {% do factors.append(casemix._number(column, context)) %}
    {% endfor %}
    {% set expressions = [factors | join(' * ')] + casemix._spline_basis(factors[0], knots.get(term.name, []) if term.knots else []) %}
    {% set variables = [] %}
    {% for expression in expressions %}
        {% do variables.append(dict(
            term,
            kind='number',
            name=term.name ~ ('_spline_' ~ loop.index0 if not loop.first else ''),
            group=term.name,
            alias=casemix._alias(expression, context),
            by=term.by and 'levels of ' ~ term.by,
            by_alias=term.by and casemix._alias(casemix._level(term.by, context), context),
        )) %}
    {% endfor %}
    {{ return(variables) }}
{% endmacro %}


{# The nonlinear columns of Harrell's restricted cubic spline, scaled as R's rms scales them. #}
{% macro _spline_basis(x, knots) %}
    {% set cubes = [] %}
    {% for knot in knots %}
        {% set past = '(' ~ x ~ ' - ' ~ casemix.cast_to('double', knot) ~ ')' %}
        {% do cubes.append(past ~ ' * ' ~ past ~ ' * (' ~ past ~ ' + abs' ~ past ~ ') / 2') %}
    {% endfor %}
    {% set basis = [] %}
    {% for knot in knots[:-2] %}
        {% set share = (knots[-1] - knot) / (knots[-1] - knots[-2]) %}
        {% do basis.append(
            '(' ~ cubes[loop.index0] ~ ' - ' ~ casemix.cast_to('double', share) ~ ' * ' ~ cubes[-2]
            ~ ' + ' ~ casemix.cast_to('double', share - 1) ~ ' * ' ~ cubes[-1] ~ ') / ' ~ casemix.cast_to('double', (knots[-1] - knots[0]) ** 2)
        ) %}
    {% endfor %}
    {{ return(basis) }}
{% endmacro %}


{# Users' names never become aliases, and equal expressions are computed once. #}
{% macro _alias(expression, context) %}
    {{ return(context.aliases.setdefault(expression, 'x' ~ (context.aliases | length + 1))) }}
{% endmacro %}


{# A passed-through column is read as an input is. Yes and no are 1 and 0. #}
{% macro _number(name, context) %}
    {% set column = context.columns.get(casemix.column_key(name), {'sql': 'null', 'type': 'double'}) %}
    {% if column.type == 'boolean' %}
        {{ return('case when ' ~ column.sql ~ ' then 1 when not ' ~ column.sql ~ ' then 0 end') }}
    {% elif name not in casemix.passthrough_columns() %}
        {{ return(casemix.cast_to('double', column.sql)) }}
    {% endif %}
    {% set number = casemix.read_value('number', casemix.profiled_numbers(context.rows, dict(column, label=name))) %}
    {% set yes_no = casemix.read_value('yes_no', column).value %}
    {% set value = 'coalesce(' ~ number.value ~ ', case ' ~ yes_no ~ ' when true then 1 when false then 0 end)' if column.type == 'text' else number.value %}
    {% do context.unreadable.update({'unreadable_' ~ name: number.given ~ ' is not null and ' ~ value ~ ' is null'}) %}
    {{ return(value) }}
{% endmacro %}


{# A missing category is a level of its own, the empty one. #}
{% macro _level(name, context) %}
    {% set column = context.columns[casemix.column_key(name)] %}
    {% set is_clean = column.type == 'text' and name not in casemix.passthrough_columns() %}
    {{ return('coalesce(' ~ (column.sql if is_clean else casemix.read_value('text', column).value) ~ ", '')") }}
{% endmacro %}
