{{ config(enabled=casemix.is_enabled()) }}

{% set alarm = casemix.setting('cusum_alarm') %}
{% if alarm <= 0 %}
    {% do casemix.fail('casemix_cusum_alarm must be above 0, not ' ~ alarm ~ '.') %}
{% endif %}

-- What each facility's CUSUM expects in each quarter, and where it raises an alarm. docs/comparing-hospitals.md has
-- the simulations that the constants come from.
with cells as (
    select
        compared.model_name,
        coalesce(compared.facility_id, '') as facility_key,
        compared.period_grain,
        compared.period_start,
        compared.expected,
        -- Between facilities, a ratio varies twice as much as its square root.
        2 * sqrt(compared.overdispersion) as spread,
        case when drift.median_ratio is not null then compared.peer_ratio end as peer_ratio
    from {{ ref('casemix__facility_mortality') }} as compared
    left join {{ ref('casemix__drift') }} as drift
        on compared.model_name = drift.model_name and {{ casemix.same_period('compared', 'drift') }}
    where compared.encounters > 0
),

{% set of_facility = 'partition by model_name, facility_key' %}
with_longer as (
    select
        *,
        max(case when period_grain = 'year' then peer_ratio end) over (
            {{ of_facility }}, {{ casemix.dialect_sql('period_start', 'year', 'period_start') }}
        ) as peers_of_year,
        max(case when period_grain = 'all' then peer_ratio end) over ({{ of_facility }}) as peers_of_all_time,
        max(case when period_grain = 'all' then spread end) over ({{ of_facility }}) as all_time_spread,
        12 * avg(case when period_grain = 'month' then expected end) over ({{ of_facility }}) as expected_a_year
    from cells
)

select
    model_name,
    facility_key,
    period_start as quarter_start,
    coalesce(peer_ratio, peers_of_year, peers_of_all_time, 1) * exp(all_time_spread / 2) as reference_ratio,
    {{ alarm }} + 2 * all_time_spread * all_time_spread * expected_a_year as threshold
from with_longer
where period_grain = 'quarter'
