{# How many rises, none overlapping another, fit into a series up to each `day_number` of `rises`.
   A rise runs from `first_day` to `day_number`. The result has `series`, `day_number` and `rise_count`.

   Going back from a day, the most fit if each is the one that starts latest. So a day knows that `rise_count`
   rises fit from its `first_day` on, and takes over what the last day before that knows. Each round doubles the
   count that it can reach: after 16, more than one a day for 179 years. A round reads the last one just once,
   with each row as giver and as taker, since warehouses that inline steps would double the plan for a self-join. #}
{% macro count_separate_rises(rises) %}
    with roles as ({{ casemix.constant_rows({'gives': 'boolean'}, [[true], [false]]) }}),

    round_0 as (
        select
            series,
            day_number,
            false as gives,
            max(first_day) over (partition by series order by day_number rows unbounded preceding) as first_day,
            1 as rise_count
        from {{ rises }}
    )

    {%- set so_far %}over (
                partition by known.series
                order by case when roles.gives then known.day_number + 0.5 else known.first_day end
                rows unbounded preceding
            ){% endset %}
    {%- for round in range(1, 17) %},

    round_{{ round }} as (
        select
            known.series,
            known.day_number,
            roles.gives,
            max(case when roles.gives then known.first_day else 0 end) {{ so_far }} as first_day,
            known.rise_count + max(case when roles.gives then known.rise_count else 0 end) {{ so_far }} as rise_count
        from round_{{ round - 1 }} as known
        cross join roles
        where not known.gives
    )
    {%- endfor %}

    select series, day_number, rise_count from round_16 where not gives
{% endmacro %}
