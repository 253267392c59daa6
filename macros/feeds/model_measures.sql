{# The measures of one model: those of the inputs that its `spec` depends on, and those of its own `rows`
   (encounter_id, status, observed, predicted_risk). #}
{% macro model_measures(spec, rows) %}
    select * from (
        with stays as (
            select feed.*, model_rows.status, model_rows.observed, model_rows.predicted_risk
            from {{ rows }} as model_rows
            inner join {{ ref('casemix', 'int_casemix__feed_stays') }} as feed on model_rows.encounter_id = feed.encounter_id
            where {{ casemix.is_in_population('model_rows.status') }}
        ),

        days as (
            select facility_id, feed_date, count(*) as stays, sum(observed) as observed, sum(predicted_risk) + 1e-9 as expected
            from stays
            where status = 'scored' and observed is not null
            group by facility_id, feed_date
        ),

        own_measures as (
            select *, weight as effect from ({{ casemix.summed_measures('stays', {
                'seen_code_system': casemix.one_if("status <> 'unseen_code_system'"),
                'readable': casemix.one_if("status not like 'unreadable%'"),
                'complete': casemix.one_if("status not like 'missing%'", 'has_ended'),
            }) }}) as statuses
            {%- if spec.outcome.get('column') in casemix.passthrough_columns() %}
            union all
            select *, weight / (select avg(1e0 * observed) + 1e-9 from stays) as effect
            from ({{ casemix.summed_measures('stays', {
                'own_outcome_known': casemix.one_if('observed is not null', 'has_ended'),
            }, weight='1') }}) as outcomes
            {%- endif %}
            union all
            select * from ({{ casemix.spells_without_deaths('days', 'deaths_continue', prior=10) }}) as spells
            union all
            {#- Real hospitals differ by far more than chance, so four expected deaths count as one trial. #}
            {%- set month = casemix.dialect_sql('period_start', 'month', 'feed_date') %}
            select
                facility_id, {{ month }} as month_start, 'all' as among, '' as case_mix, 'deaths' as measure, sum(days.stays) as stays,
                sum(expected) as weight, 4 * sum(expected) as squares, sum(observed) as total, sum(expected) as effect
            from days
            group by facility_id, {{ month }}
        ),

        measures as (
            select * from ({{ casemix.with_peers('own_measures') }}) as compared
            union all
            select * from {{ ref('casemix', 'int_casemix__input_measures') }}
        )

        select {{ casemix.cast_to('text', casemix.literal(spec.name)) }} as model_name, *
        from measures
        where measure in {{ casemix.measures_of(spec) }}
    ) as model_measures
{% endmacro %}


{# The measures of the inputs that a spec's variables and outcome are made from. "table.*" is any of a table. #}
{% macro measures_of(spec, before_fit=false) %}
    {% set inputs = spec.depends_on.inputs.items() | selectattr('1', 'eq', 'present') | map('first') | list %}
    {% if 'column' in spec.outcome %}
        {% do inputs.extend(['encounters.' ~ spec.outcome.column, 'passthrough.' ~ spec.outcome.column, 'outcome.' ~ spec.outcome.column]) %}
    {% else %}
        {% do inputs.extend(['encounters.died_in_hospital', 'encounters.death_date', 'encounters.followed_until']) %}
    {% endif %}
    {% do inputs.append('fit.died_in_hospital') if before_fit and 'encounters.died_in_hospital' in inputs %}
    {% for name in inputs | list %}
        {% do inputs.append(name.split('.')[0] ~ '.*') %}
    {% endfor %}
    {% set rules = ref('casemix', 'int_casemix__feed_rules') %}
    {{ return('(select measure from ' ~ rules ~ ' where needs in (' ~ casemix.literals(inputs | unique) ~ '))') }}
{% endmacro %}


{# Whether a status is that of a stay which the model is for: it is scored, or would be but for its data. #}
{% macro is_in_population(status) -%}
    ({{ status }} in ('scored', 'impossible_stay', 'unseen_code_system') or {{ status }} like 'missing%' or {{ status }} like 'unreadable%')
{%- endmacro %}
