{{ config(enabled=casemix.is_enabled()) }}

with totals as (
    select * from {{ ref('int_casemix__model_totals') }}
),

-- Publish only the models that count the same stays as the lead. Otherwise one less another could be a small count.
matched as (
    select
        cells.model_name,
        totals.encounters - max(case when totals.is_lead then totals.encounters end) over () as extra_stays,
        max(case when totals.is_lead then 1 else 0 end) over (
            partition by cells.facility_id, cells.period_grain, cells.period_start, cells.encounters, cells.observed
        ) as equals_lead
    from {{ ref('casemix__facility_mortality') }} as cells
    inner join totals on cells.model_name = totals.model_name
    where cells.encounters > 0
),

models as (
    select model_name from matched
    where extra_stays = 0
    group by model_name
    having min(equals_lead) = 1
),

monthly as (
    select * from {{ ref('casemix__mortality_monthly') }}
    where encounters > 0 and model_name in (select models.model_name from models)
),

-- The facilities whose periods are hidden form one pool, under a null facility_id. Rows of zeros give it every month.
months as (
    select
        monthly.model_name,
        named.facility_id,
        monthly.month_start,
        monthly.encounters,
        monthly.observed,
        monthly.expected
    from monthly
    left join {{ ref('int_casemix__named_facilities') }} as named
        on monthly.facility_id = named.facility_id and named.has_periods
    union all
    select
        model_name,
        null as facility_id,
        month_start,
        0 as encounters,
        0 as observed,
        0 as expected
    from monthly
    group by model_name, month_start
),

cells as ({{ casemix.period_totals('months', 'model_name, facility_id') }}),

all_cells as (
    select
        *,
        {{ casemix.cast_to('text', 'null') }} as parent,
        {{ casemix.is_large() }} as is_shown
    from cells
    where period_grain = 'all'
),

-- A period's parent is the total that it could be worked out from: the shortest longer period that is shown.
-- A null parent is all time.
{% for grain, longer in [['year', 'all'], ['quarter', 'year'], ['month', 'quarter']] %}
    {{ grain }}_parts as (
        select
            cells.*,
            case
                when longer.is_shown then longer.period_grain || {{ casemix.cast_to('text', 'longer.period_start') }}
                else longer.parent
            end as parent
        from cells
        left join {{ longer }}_cells as longer
            on
                cells.model_name = longer.model_name
                and coalesce(cells.facility_id, '') = coalesce(longer.facility_id, '')
                and longer.period_start = {{ casemix.start_of_period(casemix.literal(longer), 'cells.period_start') }}
        where cells.period_grain = '{{ grain }}'
    ),

    {{ grain }}_cells as (
        select
            *,
            {{ casemix.can_show('model_name, facility_id, parent', 'period_start') }} as is_shown
        from {{ grain }}_parts
    ),
{% endfor %}

marked as (
    select * from all_cells
    union all
    select * from year_cells
    union all
    select * from quarter_cells
    union all
    select * from month_cells
)

select
    model_name,
    facility_id,
    period_grain,
    period_start,
    is_shown,
    encounters,
    observed,
    expected
from marked
where period_grain = 'all' or period_start is not null
