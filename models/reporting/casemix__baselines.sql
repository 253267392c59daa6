{{ config(enabled=casemix.is_enabled()) }}

-- Each facility against its own past. The baseline is the months up to the last that the model was fitted on. If there
-- are none after those, it is all but the last twelve, or the first half of under two years.
{% set month_number = 'cast(12 * extract(year from {0}) + extract(month from {0}) as integer)' %}

with months as (
    select
        sums.*,
        {{ month_number.format('sums.month_start') }} as month_number,
        {{ month_number.format('models.last_fitted_month') }} as last_fitted
    from {{ ref('int_casemix__monthly_sums') }} as sums
    inner join {{ ref('casemix__models') }} as models on sums.model_name = models.model_name
    where sums.encounters > 0 and sums.month_start is not null
),

spans as (
    select
        *,
        min(month_number) over (partition by model_name) as first_number,
        max(month_number) over (partition by model_name) as last_number
    from months
),

split as (
    select
        *,
        month_number <= case
            when last_fitted >= first_number and last_fitted < last_number then last_fitted
            else greatest(last_number - 12, (first_number + last_number) / 2.0)
        end as is_baseline
    from spans
),

sums as (
    select
        model_name,
        model_version,
        facility_id,
        {% for period, test in {'baseline': 'is_baseline', 'recent': 'not is_baseline'}.items() %}
            {% for name in ['encounters', 'observed'] %}
                {{ casemix.whole_sum('case when ' ~ test ~ ' then ' ~ name ~ ' end') }} as {{ period }}_{{ name }},
            {% endfor %}
            sum(case when {{ test }} then expected end) as {{ period }}_expected,
        {% endfor %}
        min(case when not is_baseline then month_start end) as recent_from
    from split
    group by model_name, model_version, facility_id
)

select
    *,
    {{ casemix.change_columns('baseline_observed', 'recent_observed') }}
from sums
where baseline_expected > 0 and recent_expected > 0
