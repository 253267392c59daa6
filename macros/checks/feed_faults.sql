{# Logs the broken feeds, or stops the build if casemix_fail_on names one's cause, `feed_fault` or `error`. #}
{% macro check_feeds() %}
    {% set chosen = casemix.setting('fail_on') %}
    {% set faults = casemix.feed_faults() %}
    {% set failing = faults if 'feed_fault' in chosen or 'error' in chosen else faults | selectattr('cause', 'in', chosen) | list %}
    {% if failing %}
        {% do casemix.fail('A feed has a fault that casemix_fail_on names.\n' ~ casemix.describe_faults(failing)) %}
    {% elif faults %}
        {% do log('casemix: no ratio from a broken feed.\n' ~ casemix.describe_faults(faults), info=true) %}
    {% endif %}
{% endmacro %}


{# One row of casemix__feed_faults for each facility and cause: an inpatient model's, or else the one with the most deaths. #}
{% macro feed_faults() %}
    {% set faults = ref('casemix', 'casemix__feed_faults') %}
    {% set query %}
        select * from (
            select
                *,
                row_number() over (
                    partition by facility_id, cause
                    order by case when model_name like '%inpatient' then 0 else 1 end, deaths desc, model_name
                ) as place
            from {{ faults }}
        ) as faults
        where place = 1
        order by deaths desc, facility_id, cause
    {% endset %}
    {{ return(casemix.query_rows_if_built(faults, query)) }}
{% endmacro %}


{# Which hospital, since when, how many deaths, and the fix: a line for each of the first ten. #}
{% macro describe_faults(faults) %}
    {% set lines = [] %}
    {% for fault in faults[:10] %}
        {% set since = ', from {} to {}'.format((fault.first_month | string)[:7], (fault.last_month | string)[:7]) if fault.first_month else '' %}
        {# The stays less the deaths would give a small count of survivors. #}
        {% set stays = casemix.logged_count(fault.encounters) ~ ' stays and ' if fault.encounters - fault.deaths >= 5 else '' %}
        {% set due = ', where about {:,.0f} were expected'.format(fault.expected) if fault.cause == 'deaths_stopped' and (fault.expected or 0) >= 5 else '' %}
        {% do lines.append('{}{}: {}{} deaths are not counted{} ({}: {}). {} {}'.format(
            fault.facility_id or 'Stays with no facility', since, stays, casemix.logged_count(fault.deaths), due,
            fault.cause, fault.main_measure, fault.description, fault.fix
        )) %}
    {% endfor %}
    {% set rest = 'And ' ~ (faults | length - 10) ~ ' more. ' if faults | length > 10 else '' %}
    {{ return((lines + [rest ~ 'casemix__feed_faults lists each fault, and casemix__feed_checks the evidence.']) | join('\n')) }}
{% endmacro %}
