{{ config(enabled=casemix.is_enabled(), materialized=casemix.long_view()) }}

{% do casemix.depend_on_model_inputs() %}

{{ casemix.constant_rows({
    'encounter_id': 'text', 'surgery_id': 'text', 'model_name': 'text', 'model_version': 'text', 'step': 'integer',
    'term': 'text', 'contribution': 'double',
}) }}
{% for fitted in casemix.active_models() %}
    {% set scoring = casemix.scoring(fitted) %}
    {% set scored = 'scored_' ~ scoring.steps[-1].number %}
    union all
    select
        encounter_id,
        {{ 'row_key' if fitted.spec.grain == 'surgery' else 'null' }} as surgery_id,
        '{{ fitted.model_name }}' as model_name,
        '{{ fitted.model_version }}' as model_version,
        step,
        term || coalesce('=' || level, '') as term,
        contribution
    from (
        with {{ scoring.ctes }}
        {% for step in scoring.steps if step.number %}
            -- The scorer has a column for the part of each term, and rows for those of a term's items.
            {% set terms = step.terms | rejectattr('kind', 'in', ['flags', 'values']) | list %}
            {% set names = casemix.constant_rows({'term': 'text'}, terms | map(attribute='name') | batch(1) | list) %}
            {{ 'union all' if not loop.first }}
            select
                scored.row_key,
                scored.encounter_id,
                {{ step.number }} as step,
                terms.term,
                case terms.term
                    {% for term in terms %}
                        {% set level = term.alias if term.kind == 'category' else term.get('by_alias') %}
                        when {{ casemix.literal(term.name) }} then {{ level or casemix.cast_to('text', 'null') }}
                    {% endfor %}
                end as level,
                case terms.term
                    {% for term in terms %}
                        when {{ casemix.literal(term.name) }} then part_{{ term.id }}
                    {% endfor %}
                end as contribution
            from {{ scored }} as scored
            cross join ({{ names }}) as terms
            where scored.status_{{ step.number }} = 'scored'
            {% for term in step.terms if term not in terms %}
                union all
                select
                    scored.row_key,
                    scored.encounter_id,
                    {{ step.number }} as step,
                    {{ casemix.literal(term.name) }} as term,
                    items.level,
                    items.part as contribution
                from items_{{ term.id }} as items
                inner join {{ scored }} as scored on items.row_key = scored.row_key
            {% endfor %}
        {% endfor %}
    ) as parts
    where contribution is not null
{% endfor %}
