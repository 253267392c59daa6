{{ config(enabled=casemix.is_enabled()) }}

-- Where each stay belongs in the feed checks, and how much it matters to a ratio. The checks come before the fit, so
-- that is judged by a crude risk: the death rate of its diagnosis group and urgency, doubled for each 17 years of age.
with extent as (
    select max(discharge_date) as last_date from {{ ref('int_casemix__features') }}
),

stays as (
    select
        features.encounter_id,
        coalesce(features.facility_id, '') as facility_id,
        coalesce({{ casemix.feed_date('features') }}, {{ casemix.no_date() }}) as feed_date,
        coalesce(features.diagnosis_group, '') as diagnosis_group,
        coalesce(features.body_system, '') || ' ' || coalesce(features.service, '') as specialty,
        features.is_emergent,
        case when features.died_in_hospital then 1 else 0 end as died,
        exp(0.04e0 * (coalesce(features.age_years, 70) - 70)) as age_factor,
        -- An open stay is no fault. A survivor who was admitted 90 days before the last discharge is not open.
        coalesce(
            features.discharged_at is not null or features.died_in_hospital is not null or extent.last_date is null
            or {{ casemix.is_unreadable('features', ['died_in_hospital', 'discharged_at']) }}
            or (
                features.placeholder_columns like '% died_in_hospital %'
                and {{ casemix.dialect_sql('days_between', 'features.admitted_at', 'extent.last_date') }} > 90
            ),
            false
        ) as has_ended
    from {{ ref('int_casemix__features') }} as features
    cross join extent
),

by_group as (
    select
        diagnosis_group,
        is_emergent,
        sum(died) as deaths,
        sum(age_factor) as exposure,
        (sum(sum(died)) over (partition by is_emergent) + 0.5)
        / sum(sum(age_factor)) over (partition by is_emergent) as overall_rate
    from stays
    group by diagnosis_group, is_emergent
),

-- One death at the overall rate is added to each group, so that a small group is near that rate.
-- Stays without a group have that rate itself: if only survivors had lost theirs, they would seem not to matter.
rates as (
    select
        diagnosis_group,
        is_emergent,
        case when diagnosis_group = '' then overall_rate else (deaths + 1) / (exposure + 1 / overall_rate) end as rate
    from by_group
),

risks as (
    select
        stays.*,
        least(0.9, stays.age_factor * rates.rate) as crude_risk
    from stays
    inner join rates on stays.diagnosis_group = rates.diagnosis_group and stays.is_emergent = rates.is_emergent
)

select
    encounter_id,
    facility_id,
    feed_date,
    {{ casemix.dialect_sql('period_start', 'month', 'feed_date') }} as month_start,
    case when died = 1 then 'deaths' else 'survivors' end as among,
    specialty || case when is_emergent = 1 then ' emergent' else '' end as case_mix,
    has_ended,
    crude_risk,
    case when died = 1 then 1 else crude_risk end as weight
from risks
