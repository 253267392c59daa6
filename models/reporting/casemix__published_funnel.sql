{{ config(enabled=casemix.is_enabled()) }}

with published as (
    select * from ({{ casemix.of_lead_model('casemix__published_mortality') }}) as cells
    where limit_998_upper is not null
),

extent as (
    select
        model_name,
        peer_group,
        ln(min(expected) / 1.3) as lowest,
        ln(max(expected) * 1.3) as highest
    from published
    group by model_name, peer_group
),

steps as (
    {{ casemix.constant_rows({'step': 'integer'}, range(25) | batch(1) | list) }}
),

points as (
    select
        extent.model_name,
        extent.peer_group,
        exp(extent.lowest + (extent.highest - extent.lowest) * steps.step / 24) as expected,
        max(compared.facilities) as facilities,
        max(compared.overdispersion) as overdispersion,
        max(compared.peer_ratio) as peer_ratio
    from extent
    inner join {{ ref('casemix__facility_mortality') }} as compared
        on
            extent.model_name = compared.model_name and compared.period_grain = 'all'
            and coalesce(extent.peer_group, '') = coalesce(compared.peer_group, '')
    cross join steps
    group by extent.model_name, extent.peer_group, extent.lowest, extent.highest, steps.step
)

select
    model_name,
    expected,
    facilities,
    {{ casemix.funnel_limit_columns() }},
    facilities >= {{ casemix.min_facilities_for_overdispersion() }} as allows_for_overdispersion,
    peer_group,
    {{ casemix.rounded_ratio('peer_ratio') }} as peer_ratio
from points
