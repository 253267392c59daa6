{{ config(enabled=casemix.is_enabled()) }}

{% set widths = {'charlson_index': 1, 'elixhauser_van_walraven': 2, 'laps': 5, 'pimr': 1} %}

with bins as (
    {% for score, width in widths.items() %}
        {{ 'union all' if not loop.first }}
        select
            {{ casemix.cast_to('text', casemix.literal(score)) }} as score,
            {{ casemix.cast_to('integer', width ~ ' * floor(' ~ score ~ ' / ' ~ width ~ '.0)') }} as bin_start,
            {{ width }} as bin_width
        from {{ ref('casemix__encounter_scores') }}
        where {{ score }} is not null
    {% endfor %}
),

counted as (
    select
        score,
        bin_start,
        bin_width,
        {{ casemix.rounded_count('count(*)') }} as encounters
    from bins
    group by score, bin_start, bin_width
)

select
    *,
    {{ casemix.cast_to('double', 'encounters') }} / sum(encounters) over (partition by score) as share
from counted
where encounters is not null
