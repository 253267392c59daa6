{# The one scorer. Returns `ctes` for a `with` clause, of which `scored_<step>` adds the step's stratum,
   its `log_odds_<step>` and the `part_<step>_<term>` that they sum; and `steps`, whose terms name their parts.

   A term's part is estimate * (value - center) / scale. Terms that look up their estimates by the same
   level share one equi-join, and numbers need only the stratum's row. #}
{% macro scoring(fitted) %}
    {% set variables = casemix.model_variables(fitted.spec) %}
    {% set ctes = ['model_rows as (' ~ variables.sql ~ ')'] %}
    {% set steps = [] %}
    {% set inherited = [] %}
    {% for step in variables.steps %}
        {% do inherited.extend(step.terms if step.number else []) %}
        {% set terms = [] %}
        {% set offered = inherited | reverse | unique(attribute='name') | list | reverse | list if step.number else step.terms %}
        {% for term in [{'name': 'intercept', 'kind': 'intercept'}] + offered %}
            {% do terms.append(dict(term, id=step.number ~ '_' ~ loop.index)) %}
        {% endfor %}
        {% do steps.append(dict(step, terms=terms)) %}
        {% do ctes.append(casemix._step_ctes(fitted, steps[-1], 'model_rows' if loop.first else 'scored_' ~ loop.previtem.number)) %}
    {% endfor %}
    {{ return({'ctes': ctes | join(',\n'), 'steps': steps}) }}
{% endmacro %}


{% macro _step_ctes(fitted, step, previous) %}
    {%- set n = step.number %}
    {%- set of_step = "model_name = '" ~ fitted.model_name ~ "' and model_version = '" ~ fitted.model_version ~ "' and step = " ~ n %}
    {%- set item_terms = step.terms | selectattr('kind', 'in', ['flags', 'values']) | list %}
    {%- set lookups = {} %}
    {%- for term in step.terms if term not in item_terms %}
        {%- do lookups.setdefault(term.alias if term.kind == 'category' else term.get('by_alias'), []).append(term) %}
    {%- endfor %}

    coefficients_{{ n }} as (
        select
            stratum, term, level, points, estimate / coalesce(scale, 1) as slope, coalesce(center, 0) as center, fill
        from {{ ref('casemix', 'int_casemix__coefficients') }}
        where {{ of_step }}
    ),

    stratified_{{ n }} as (
        {%- if step.strata %}
        {%- set pools = '(select level, stratum from ' ~ ref('casemix', 'stg_casemix__fitted_models') ~ ' where ' ~ of_step ~ " and field = 'pool')" %}
        select
            earlier.*,
            coalesce(pools.stratum, (select max(stratum) from {{ pools }} as unseen where level is null)) as stratum_{{ n }}
        from {{ previous }} as earlier
        left join {{ pools }} as pools on earlier.{{ step.strata.alias }} = pools.level
        {%- else %}
        select *, {{ casemix.cast_to('text', "'all'") }} as stratum_{{ n }} from {{ previous }}
        {%- endif %}
    ),

    {%- for term in item_terms %}
    {%- set stays = '(select row_key, encounter_id, stratum_' ~ n ~ ' as stratum from stratified_' ~ n ~ ' where status_' ~ n ~ " = 'scored')" %}

    items_{{ term.id }} as (
        select
            stays.row_key,
            coefficients.level,
            coefficients.points,
            coefficients.slope * (coalesce(items.value, coefficients.fill) - coefficients.center) as part
        from {{ stays }} as stays
        {%- if term.kind == 'flags' %}
        inner join {{ casemix.item_rows(term, stays) }} as items on stays.encounter_id = items.encounter_id
        inner join coefficients_{{ n }} as coefficients on stays.stratum = coefficients.stratum and items.item = coefficients.level
        {%- else %}
        inner join coefficients_{{ n }} as coefficients on stays.stratum = coefficients.stratum
        left join {{ casemix.item_rows(term, stays) }} as items on stays.encounter_id = items.encounter_id and coefficients.level = items.item
        {%- endif %}
        where coefficients.term = {{ casemix.literal(term.name) }}
    ),
    {%- endfor %}

    parts_{{ n }} as (
        select
            stratified.*,
            {%- for key, terms in lookups.items() %}
            {%- set lookup = 'lookup_' ~ loop.index %}
            {%- for term in terms %}
            {%- set value = {'risk': 'stratified.log_odds_' ~ (n - 1), 'number': 'stratified.' ~ term.alias}.get(term.kind) %}
            {{ lookup }}.slope_{{ term.id }}
            {%- if value %} * (coalesce({{ value }}, {{ lookup }}.fill_{{ term.id }}) - {{ lookup }}.center_{{ term.id }}){% endif %} as part_{{ term.id }},
            {%- endfor %}
            {%- endfor %}
            {%- for term in item_terms %}
            sums_{{ term.id }}.part as part_{{ term.id }},
            {%- endfor %}
            {% if (step.selection or {}).get('points') -%}
            0 {%- for term in item_terms %} + coalesce(sums_{{ term.id }}.points, 0){% endfor %}
            {%- else -%}
            {{ casemix.cast_to('double', 'null') }}
            {%- endif %} as points_{{ n }}
        from stratified_{{ n }} as stratified
        {%- for key, terms in lookups.items() %}
        left join (
            select
                stratum{{ ', level' if key }}
                {%- for term in terms %}{% for field in ['slope', 'center', 'fill'] %},
                max(case when term = {{ casemix.literal(term.name) }} then {{ field }} end) as {{ field }}_{{ term.id }}
                {%- endfor %}{% endfor %}
            from coefficients_{{ n }}
            where term in ({{ casemix.literals(terms | map(attribute='name')) }})
            group by stratum{{ ', level' if key }}
        ) as lookup_{{ loop.index }}
            on stratified.stratum_{{ n }} = lookup_{{ loop.index }}.stratum
            {%- if key %} and stratified.{{ key }} = lookup_{{ loop.index }}.level{% endif %}
        {%- endfor %}
        {%- for term in item_terms %}
        left join (
            select row_key, sum(part) as part, sum(points) as points from items_{{ term.id }} group by row_key
        ) as sums_{{ term.id }} on stratified.row_key = sums_{{ term.id }}.row_key
        {%- endfor %}
    ),

    scored_{{ n }} as (
        select
            *,
            part_{{ step.terms[0].id }} {%- for term in step.terms[1:] %} + coalesce(part_{{ term.id }}, 0){% endfor %} as log_odds_{{ n }}
        from parts_{{ n }}
    )
{%- endmacro %}


{# Each reported step's risk for every row, under each of the fitted `models` that is of this grain. #}
{% macro risk_rows(grain, models) %}
    {%- do casemix.depend_on_model_inputs() %}
    {{ casemix.constant_rows({
        'row_key': 'text', 'encounter_id': 'text', 'model_name': 'text', 'model_version': 'text', 'step': 'integer',
        'stratum': 'text', 'predicted_risk': 'double', 'observed': 'integer', 'status': 'text', 'points': 'double',
        'facility_id': 'text', 'diagnosis_group': 'text', 'row_date': 'date', 'has_event': 'boolean',
    }) }}
    {%- for fitted in models if fitted.spec.grain == grain %}
    {%- set scoring = casemix.scoring(fitted) %}
    union all
    select * from (
        with {{ scoring.ctes }}
        {%- for step in scoring.steps if step.number %}
        {%- set n = step.number %}
        select
            row_key,
            encounter_id,
            '{{ fitted.model_name }}' as model_name,
            '{{ fitted.model_version }}' as model_version,
            {{ n }} as step,
            case when status_{{ n }} = 'scored' then stratum_{{ n }} end as stratum,
            {#- PostgreSQL's exp() fails where others overflow. #}
            case
                when status_{{ n }} = 'scored' and part_{{ n }}_1 is not null
                    then 1 / (1 + exp(-least(greatest(log_odds_{{ n }}, -700), 700)))
            end as predicted_risk,
            observed,
            case when status_{{ n }} = 'scored' and part_{{ n }}_1 is null then 'step_not_fitted' else status_{{ n }} end as status,
            case when status_{{ n }} = 'scored' then points_{{ n }} end as points,
            facility_id,
            diagnosis_group,
            row_date,
            has_event
        from scored_{{ scoring.steps[-1].number }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    ) as {{ fitted.model_name }}_rows
    {%- endfor %}
{% endmacro %}
