{{ config(enabled=casemix.is_enabled()) }}

-- depends_on: {{ ref('int_casemix__inputs') }}
{% set supplied = (casemix.input_source('encounters') or {}).get('columns', {}) %}

with encounters as (
    {{ casemix.clean_stays(casemix.read_once_each('encounters'), casemix.passthrough_columns()) }}
),

aged as (
    select
        *,
        -- As numbers, 20240101 less 19741231 is 49 whole years and a remainder.
        floor((
            {{ casemix.date_as_number('admitted_at') }} - {{ casemix.date_as_number('birth_date') }}
        ) / 10000.0) as age_from_birth_date
    from encounters
)

select
    {% for name, column in casemix.contract().encounters.columns.items() %}
        {% if name == 'age_years' %}
            coalesce(age_years, {{ casemix.in_range('age_from_birth_date', column) }}) as age_years,
        {% elif name == 'died_in_hospital' and name not in supplied and 'death_date' in supplied %}
            case
                when discharged_at is not null and not {{ casemix.is_unreadable('aged', ['death_date']) }}
                    then
                        coalesce(death_date <= cast(discharged_at as date), false)
                        and not coalesce(transferred_out, false)
            end as died_in_hospital,
        {% else %}
            {{ name }},
        {% endif %}
    {% endfor %}
    {% for name in casemix.passthrough_columns() %}
        {{ casemix.identifier(name) }},
    {% endfor %}
    unreadable_columns,
    placeholder_columns
from aged
