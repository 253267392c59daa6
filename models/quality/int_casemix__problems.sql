{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{{ casemix.constant_rows(
    {'source_table': 'text', 'problem': 'text', 'severity': 'text', 'description': 'text'}, casemix.problems()
) }}
