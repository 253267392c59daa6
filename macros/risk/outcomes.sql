{# The SQL of a spec's `observed` (1, 0 or null), and of `has_event`: whether the outcome happened, even if it is not
   observed because others were not followed as far. In a model of episodes both belong to the first stay alone. #}
{% macro outcome_columns(spec, context) %}
    {% set outcome = casemix._column_outcome(spec, context) if 'column' in spec.outcome else casemix._horizon_outcome(spec) %}
    {% if spec.episodes and not spec.only_received %}
        {% do outcome.update(
            observed='case when place_in_episode = 1 then ' ~ outcome.observed ~ ' end',
            has_event='place_in_episode = 1 and ' ~ outcome.has_event,
        ) %}
    {% endif %}
    {{ return(dict(outcome, has_event='coalesce(' ~ outcome.has_event ~ ', false)')) }}
{% endmacro %}


{% macro _column_outcome(spec, context) %}
    {% set name = 'died_in_episode' if spec.episodes else spec.outcome.column %}
    {% set read = casemix.read_value('yes_no', context.columns.get(casemix.column_key(name))) %}
    {% do context.unreadable.update({'unreadable_' ~ name: read.given ~ ' is not null and ' ~ read.value ~ ' is null'}) %}
    {% set observed = 'case ' ~ read.value ~ ' when true then 1 when false then 0 end' %}
    {{ return({'observed': observed, 'has_event': '(' ~ observed ~ ') = 1'}) }}
{% endmacro %}


{# Past the end of follow-up even a death is unknown, or only the dead would count there.
   In a model of episodes a discharge is the episode's, and a death counts once, in the patient's last episode. #}
{% macro _horizon_outcome(spec) %}
    {% set start = spec.outcome.of %}
    {% set is_of_episode = spec.episodes and start == 'discharged_at' %}
    {% set horizon = casemix.dialect_sql('add_days', 'episode_ended_at' if is_of_episode else start, spec.outcome.death_within_days | int) %}
    {% set first_day = 'cast(' ~ ('coalesce(admitted_at, discharged_at)' if is_of_episode else start) ~ ' as date)' %}
    {% set is_its_death = 'died_on <= ' ~ horizon ~ (' and is_last_episode' if spec.episodes else '') %}
    {% set observed -%}
        case
            when not coalesce({{ horizon }} <= follow_up_ends, false) or died_on < {{ first_day }} then null
            when {{ is_its_death }} then 1
            when known_until >= {{ horizon }} or died_on is not null then 0
        end
    {%- endset %}
    {{ return({'observed': observed, 'has_event': 'died_on >= ' ~ first_day ~ ' and ' ~ is_its_death}) }}
{% endmacro %}
