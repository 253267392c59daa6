{# Stops the build on too many stays with an error, or on a problem that casemix_fail_on names. Errors that are
   confined to some facilities, and labs that are missing from some months, are left to the feed checks. #}
{% macro check_quality() %}
    {% do casemix.check_fail_on() %}
    {% set rows = ref('casemix', 'casemix__data_quality_rows') %}
    {% set limit = casemix.setting('max_unreadable_share') %}
    {% set is_error = "severity = 'error' and problem <> 'gone_missing'" %}
    {% set query %}
        select sum(stays) as stays, sum(damaged) as damaged
        from (
            select count(*) as stays, count(errors.encounter_id) as damaged
            from {{ ref('casemix', 'casemix__encounters') }} as encounters
            left join (select distinct encounter_id from {{ rows }} where {{ is_error }}) as errors on encounters.encounter_id = errors.encounter_id
            group by encounters.facility_id
        ) as facilities
        having 2 * count(case when facilities.damaged > {{ limit }} * facilities.stays then 1 end) > count(*)
    {% endset %}
    {% for counts in casemix.query_rows_if_built(rows, query) if counts.damaged | int / counts.stays | int > limit %}
        {% set headline = '{} of {} stays have an error in their data, which is over the limit of {:g}% (casemix_max_unreadable_share).'.format(
            casemix.logged_count(counts.damaged) | capitalize, casemix.logged_count(counts.stays), 100 * limit
        ) %}
        {% do casemix._fail_with_causes(headline, is_error) %}
    {% endfor %}
    {% do casemix._fail_with_causes('The data have a problem that casemix_fail_on names.', casemix.is_chosen_problem()) %}
{% endmacro %}


{# Refuses a misspelt name in casemix_fail_on, which would otherwise never stop a build. #}
{% macro check_fail_on() %}
    {% set problems = ref('casemix', 'int_casemix__problems') %}
    {% set query %}
        select severity as name from {{ problems }}
        union all select problem from {{ problems }}
        union all select source_table || '.' || problem from {{ problems }}
        union all select cause from {{ casemix.lookup_table('casemix_feed_causes') }}
        union all select 'feed_fault'
    {% endset %}
    {% set known = casemix.query_rows_if_built(problems, query) | map(attribute='name') | list %}
    {% for name in casemix.setting('fail_on') if known and name not in known %}
        {% do casemix.fail('casemix_fail_on: "' ~ name ~ '" is no severity, problem or table.problem, nor the cause of a broken feed. docs/data-quality.md and docs/feeds.md list them.') %}
    {% endfor %}
{% endmacro %}


{# Whether casemix_fail_on names a row of casemix__data_quality. #}
{% macro is_chosen_problem() -%}
    {%- set chosen = casemix.literals(casemix.setting('fail_on')) -%}
    (severity in ({{ chosen }}) or problem in ({{ chosen }}) or source_table || '.' || problem in ({{ chosen }}))
{%- endmacro %}


{# A small count could identify a patient, and more people can read the job's log than the data. #}
{% macro logged_count(count) %}
    {{ return('under 5' if 0 < count < 5 else '{:,}'.format(count | int)) }}
{% endmacro %}


{# Fails if any row of casemix__data_quality meets `condition`, and names the five largest. #}
{% macro _fail_with_causes(headline, condition) %}
    {% set quality = ref('casemix', 'casemix__data_quality') %}
    {% set query %}
        select * from {{ quality }} where {{ condition }} order by stay_count desc, row_count desc, source_table, problem limit 5
    {% endset %}
    {% set causes = [] %}
    {% for cause in casemix.query_rows_if_built(quality, query) %}
        {% set count, noun = (cause.stay_count, 'stays') if cause.stay_count else (cause.row_count, 'rows') %}
        {% set size = ', ' ~ casemix.logged_count(count) ~ ' ' ~ noun if count else '' %}
        {% do causes.append(cause.source_table ~ size ~ ': ' ~ cause.description) %}
    {% endfor %}
    {% set advice = 'No risk was built. casemix__data_quality lists every problem, and casemix__data_quality_rows its rows.' %}
    {% do casemix.fail(([headline] + causes + [advice]) | join('\n')) if causes %}
{% endmacro %}
