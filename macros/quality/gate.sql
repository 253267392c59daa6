{# Stops the build on too many stays with an error, or on a problem that the user has chosen. #}
{% macro check_quality() %}
    {% set quality = ref('casemix', 'casemix__data_quality') %}
    {% set rows = ref('casemix', 'casemix__data_quality_rows') %}
    {% set limit = casemix.setting('max_unreadable_share') %}
    {% set query %}
        select
            (select count(*) from {{ ref('casemix', 'casemix__encounters') }}) as stays,
            (select count(distinct encounter_id) from {{ rows }} where severity = 'error') as damaged
    {% endset %}
    {% for counts in casemix.fetch(rows, query) if counts.damaged and counts.damaged | int / counts.stays | int > limit %}
        {% do casemix._fail_with_causes(
            '{} of {} stays have an error in their data, which is over the limit of {:g}% (casemix_max_unreadable_share).'.format(
                casemix._logged_count(counts.damaged) | capitalize, casemix._logged_count(counts.stays), 100 * limit
            ),
            quality, "severity = 'error'"
        ) %}
    {% endfor %}
    {% do casemix._fail_with_causes('The data have a problem that casemix_fail_on names.', quality, casemix.is_chosen_problem()) %}
{% endmacro %}


{# Whether casemix_fail_on names a row of casemix__data_quality: by severity, problem or table.problem. #}
{% macro is_chosen_problem() %}
    {% set chosen = casemix.setting('fail_on') %}
    {% set known = [] %}
    {% for table, problem, severity, _ in (casemix.problems() if chosen else []) %}
        {% do known.extend([severity, problem, table ~ '.' ~ problem]) %}
    {% endfor %}
    {% for name in chosen if name not in known %}
        {% do casemix.fail('casemix_fail_on: "' ~ name ~ '" is no severity, problem or table.problem. docs/data-quality.md lists them.') %}
    {% endfor %}
    {% set among = ' in (' ~ casemix.literals(chosen) ~ ')' %}
    {{ return('(severity' ~ among ~ ' or problem' ~ among ~ " or source_table || '.' || problem" ~ among ~ ')' if chosen else 'false') }}
{% endmacro %}


{# Messages reach the job's log, which more people can read than the data. #}
{% macro _logged_count(count) %}
    {{ return('under 5' if count < 5 else '{:,}'.format(count | int)) }}
{% endmacro %}


{# Fails if any problem meets `condition`, and names the five largest. #}
{% macro _fail_with_causes(headline, quality, condition) %}
    {% set causes = casemix.fetch(
        quality, 'select * from ' ~ quality ~ ' where ' ~ condition ~ ' order by stay_count desc, row_count desc, source_table, problem'
    ) %}
    {% set lines = [headline] %}
    {% for cause in causes[:5] %}
        {% set count, noun = (cause.stay_count, 'stay') if cause.stay_count else (cause.row_count, 'row') %}
        {% set size = ', ' ~ casemix._logged_count(count) ~ ' ' ~ noun ~ 's' if count else '' %}
        {% do lines.append(cause.source_table ~ size ~ ': ' ~ cause.description) %}
    {% endfor %}
    {% if causes %}
        {% do casemix.fail(
            lines | join('\n') ~ '\nNo risk was built. casemix__data_quality lists every problem, and casemix__data_quality_rows its rows.'
        ) %}
    {% endif %}
{% endmacro %}
