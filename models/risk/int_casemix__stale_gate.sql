{{ config(enabled=casemix.is_enabled()) }}

-- Fails the job for a stale model. Nothing is downstream, so the scores and every other model still build.
{% set models = casemix.lookup_table('casemix__models') %}
{% set reasons = [] %}
{% set query = 'select model_name, reason from ' ~ models ~ " where status = 'stale'" %}
{% for row in casemix.query_rows_if_built(models, query) | sort(attribute='model_name') %}
    {% do reasons.append(row.model_name ~ ' has no risks: ' ~ row.reason) %}
{% endfor %}
{% if reasons %}
    {% do casemix.fail(reasons | join('\n')) %}
{% endif %}

select true as is_passed
