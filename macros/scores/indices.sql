{# Every index is computed here: Charlson, Elixhauser and the user's own. Its codes are in a seed such as
   casemix_comorbidity_codes, and its points and hierarchy in casemix_index_weights. #}

{# A condition counts once, however many of its codes a stay has. `matches` are the rows of diagnosed_conditions().
   A severe form replaces the mild one: a code of metastatic cancer also gives a row that `cancels` cancer.
   `weight` is 1 in our indices. In a user's index it holds the code's points. #}
{% macro stay_conditions(matches) %}
    select encounter_id, condition_id, max(weight) as weight
    from {{ matches }} as matches
    group by encounter_id, condition_id
    having max(cancels) < 1
{% endmacro %}


{# For each stay that has a condition, the sum of its points in each of `scores`, or the most if that is `maximised`.
   `flags` names conditions, as in charlson.heart_failure, for unpack_flag(). #}
{% macro index_totals(matches, scores, flags=[], maximised=[]) %}
    with conditions as ({{ casemix.stay_conditions(matches) }}),

    points as (
        select
            {%- for score in scores %}
            max(case when score = {{ casemix.literal(score) }} then points end) as {{ casemix.identifier(score) }},
            {%- endfor %}
            {{- casemix.pack_flags(flags, "code_set || '.' || category") }}
            condition_id as casemix_condition_id
        from {{ casemix.condition_weights() }} as weights
        group by condition_id
    )

    select
        {%- for score in scores %}
        {%- set column = casemix.identifier(score) %}
        {{ 'max' if score in maximised else 'sum' }}(points.{{ column }} * conditions.weight) as {{ column }},
        {%- endfor %}
        {{- casemix.merge_flags(flags) }}
        conditions.encounter_id
    from conditions
    inner join points on conditions.condition_id = points.casemix_condition_id
    group by conditions.encounter_id
{% endmacro %}
