{# An outcome is a yes/no column, or death within some days of a date. Returns its `definition`, and the
   `obstacle` if the inputs cannot give it. #}
{% macro resolve_outcome(outcome, context, built_with) %}
    {% set where = context.where ~ ': outcome' %}
    {% if outcome is none %}
        {% do casemix.fail(where ~ ' is missing. Name a yes/no column, or give {death_within_days: 30, of: admitted_at}.') %}
    {% endif %}
    {% set definition = outcome if outcome is mapping else {'column': outcome | string} %}
    {% if outcome is mapping %}
        {% do casemix.require_known(outcome, ['death_within_days', 'of'], where) %}
        {% do casemix.require_kind(outcome.get('death_within_days', 'nothing'), 0, where ~ ': death_within_days') %}
        {% set starts = ['admitted_at', 'discharged_at', 'started_at'] | select('in', context.features) | list %}
        {% do casemix.require_known([outcome.get('of')], starts, where ~ ': of') %}
    {% endif %}

    {# Scoring does without the outcome, so its inputs are not among those that the model depends on. #}
    {% set names = [outcome.of, 'death_date'] if outcome is mapping else [definition.column] %}
    {% set scratch = dict(context, where=where, used=[], lacking=[], dropped=[]) %}
    {% set obstacle = none %}
    {% if not casemix.use_features('outcome', names, context.features, scratch) %}
        {% set obstacle = 'its outcome needs ' ~ scratch.lacking | join(' and ') ~ ', which the inputs lack' %}
    {% elif outcome is mapping and built_with.setting.deaths_complete_through == 'false' and 'encounters.followed_until' not in context.present %}
        {% set obstacle = 'without follow-up only the dead would have an outcome: add followed_until, or set casemix_deaths_complete_through' %}
    {% endif %}
    {{ return({'definition': definition, 'obstacle': obstacle}) }}
{% endmacro %}


{# An outcome in words, as a spec gives it or as resolved. #}
{% macro describe_outcome(outcome) %}
    {% if outcome is not mapping %}
        {{ return(outcome) }}
    {% endif %}
    {{ return(outcome.column or 'death within ' ~ outcome.death_within_days ~ ' days of ' ~ outcome.of) }}
{% endmacro %}


{# 1, 0 or null. Past the end of follow-up even a death is unknown, or only the dead would count there. #}
{% macro death_within(days, start) %}
    {%- set horizon = casemix.dialect_sql('add_days', start, days | int) -%}
    case
        when not coalesce({{ horizon }} <= follow_up_ends, false) or died_on < cast({{ start }} as date) then null
        when died_on <= {{ horizon }} then 1
        when known_until >= {{ horizon }} then 0
    end
{%- endmacro %}
