{{ config(enabled=casemix.is_enabled()) }}

{% set fewest = casemix.setting('suppress_below') %}
{% set z = casemix.normal_quantiles()['95'] %}

with all_steps as (
    select
        *,
        max(step) over (partition by model_name) as last_step
    from {{ ref('casemix__coefficients') }}
    where step > 0 and variable <> 'intercept'
),

-- A variance is at least one over the deaths behind it, so a wide interval would hint at a small count.
coefficients as (
    select
        *,
        power(std_error, 2) * {{ fewest }} < 1 as shows_interval
    from all_steps
    where step = last_step and estimate <> 0
),

models as (
    select
        model_name,
        count(distinct stratum) as strata,
        count(points) > 0 as has_points
    from coefficients
    group by model_name
),

log_odds as (
    select
        model_name,
        variable,
        term,
        estimate / scale as log_odds_ratio,
        case when shows_interval then coalesce(lower_bound, estimate - {{ z }} * std_error) / scale end
            as log_lower_bound,
        case when shows_interval then coalesce(upper_bound, estimate + {{ z }} * std_error) / scale end
            as log_upper_bound,
        abs(estimate / coalesce(nullif(std_error, 0), 1)) as strength
    from coefficients
),

-- A variable in tiny units can have an odds ratio beyond what a double holds, which is an error in some warehouses.
by_stratum as (
    select
        model_name,
        variable,
        term,
        {% for name in ['odds_ratio', 'lower_bound', 'upper_bound'] %}
            case when abs(log_{{ name }}) < 700 then exp(log_{{ name }}) end as {{ name }},
        {% endfor %}
        strength,
        (count(*) over (partition by model_name, variable, term) + 1) / 2.0 as middle,
        row_number() over (partition by model_name, variable, term order by log_odds_ratio) as odds_rank,
        row_number() over (partition by model_name, variable, term order by strength) as strength_rank
    from log_odds
),

-- A median over the strata is the mean of the one or two ranks in the middle.
medians as (
    select
        model_name,
        variable,
        term,
        avg(case when abs(odds_rank - middle) < 1 then odds_ratio end) as odds_ratio,
        max(lower_bound) as lower_bound,
        max(upper_bound) as upper_bound,
        avg(case when abs(strength_rank - middle) < 1 then strength end) as strength,
        case
            when
                term in (
                    'charlson_index', 'charlson_quan', 'charlson_deyo', 'elixhauser_van_walraven', 'elixhauser_count',
                    'laps', 'pimr', 'asa_class', 'surgical_apgar', 's_mpm', 'pospom'
                )
                then 1
            else 0
        end as is_score
    from by_stratum
    group by model_name, variable, term
),

-- Scores come first, since the effect of one point looks small. A variable gets at most two places.
within_variables as (
    select
        *,
        row_number() over (partition by model_name, variable order by is_score desc, strength desc, term asc) as place
    from medians
),

terms as (
    select
        model_name,
        row_number() over (partition by model_name order by is_score desc, strength desc, variable asc, term asc)
            as place,
        term,
        null as points,
        odds_ratio,
        lower_bound,
        upper_bound
    from within_variables
    where
        place <= 2 and model_name in (
            select models.model_name from models
            where not models.has_points
        )
    union all
    select
        model_name,
        row_number() over (partition by model_name order by points desc, term asc) as place,
        term,
        points,
        null as odds_ratio,
        null as lower_bound,
        null as upper_bound
    from coefficients
    where points is not null
)

select
    terms.model_name,
    {{ casemix.cast_to('integer', 'terms.place') }} as place,
    terms.term,
    {{ casemix.cast_to('integer', 'terms.points') }} as points,
    terms.odds_ratio,
    case when models.strata = 1 then terms.lower_bound end as odds_ratio_lower,
    case when models.strata = 1 then terms.upper_bound end as odds_ratio_upper,
    models.strata,
    {{ casemix.cast_to('integer', fewest) }} as suppress_below
from terms
inner join models on terms.model_name = models.model_name
where models.has_points or terms.place <= 8
