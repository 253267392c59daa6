{{ config(enabled=casemix.is_enabled(), materialized=casemix.long_view()) }}

{# A score that is null has no evidence. #}
{% set is_known = ['true'] %}
{% for score in casemix.index_catalog() %}
    {% set value = 'scores.' ~ casemix.identifier(score) %}
    {% do is_known.append('(weights.score <> {} or {} is not null)'.format(casemix.literal(score), value)) %}
{% endfor %}

-- The codes behind the conditions that the indices counted.
with matches as (
    select
        *,
        max(cancels) over (partition by encounter_id, condition_id) > 0 as is_replaced
    from {{ casemix.staged_conditions() }} as conditions
),

coded as (
    select
        matches.encounter_id,
        weights.score,
        weights.category as part,
        weights.points * matches.weight as points,
        matches.clean_system,
        matches.clean_code,
        matches.source_encounter_id,
        matches.source,
        weights.combine
    from matches
    inner join {{ casemix.condition_weights() }} as weights on matches.condition_id = weights.condition_id
    inner join {{ ref('int_casemix__indices') }} as scores on matches.encounter_id = scores.encounter_id
    where not matches.is_replaced and {{ is_known | join(' and ') }}

    union all

    select
        parts.encounter_id,
        'pimr' as score,
        parts.description as part,
        parts.points,
        'cci' as clean_system,
        parts.clean_code,
        parts.encounter_id as source_encounter_id,
        parts.source,
        'sum' as combine
    from ({{ casemix.pimr_points(ref('int_casemix__index_procedures')) }}) as parts
    inner join {{ ref('casemix__pimr') }} as scores on parts.encounter_id = scores.encounter_id
    where parts.description is not null and scores.pimr is not null

    union all

    select
        encounter_id,
        'diagnosis_group' as score,
        diagnosis_group as part,
        null as points,
        principal_code_system as clean_system,
        principal_code as clean_code,
        encounter_id as source_encounter_id,
        match_type as source,
        'sum' as combine
    from {{ ref('casemix__diagnosis_groups') }}
    where diagnosis_group is not null
),

-- One code stands for each part. A score that takes the most points has only one part.
ranked_codes as (
    select
        *,
        row_number() over (
            partition by encounter_id, score, case when combine = 'sum' then part end
            order by
                points desc,
                case when source_encounter_id = encounter_id then 1 else 2 end,
                case when source = 'local' then 2 else 1 end,
                clean_code asc,
                source_encounter_id asc
        ) as preference
    from coded
),

lab_points as (
    {{ casemix.lab_points(ref('stg_casemix__labs'), casemix.admission_windows(ref('casemix__encounters'))) }}
),

-- A stay whose LAPS is null shows only the results that could not be used.
results as (
    select
        results.*,
        case when laps.laps is not null then results.points end as earned
    from lab_points as results
    inner join {{ ref('casemix__laps') }} as laps on results.encounter_id = laps.encounter_id
    where
        not {{ casemix.is_placeholder_result('results', 'laps') }}
        and (laps.laps is not null or results.points is null or results.points < results.most_points)
),

ranked_results as (
    select
        *,
        row_number() over (
            partition by encounter_id, measure order by points desc nulls first, collected_at asc, most_si_value asc
        ) as preference
    from results
)

select
    encounter_id,
    score,
    part,
    points,
    clean_system as code_system,
    clean_code as code,
    {{ casemix.cast_to('text', 'null') }} as comparator,
    {{ casemix.cast_to('double', 'null') }} as result_value,
    {{ casemix.cast_to('text', 'null') }} as result_unit,
    {{ casemix.cast_to('timestamp', 'null') }} as collected_at,
    source_encounter_id,
    source
from ranked_codes
where preference = 1

union all

select
    results.encounter_id,
    'laps' as score,
    results.measure as part,
    results.earned as points,
    null as code_system,
    null as code,
    results.comparator,
    results.value as result_value,
    results.unit as result_unit,
    results.collected_at,
    results.encounter_id as source_encounter_id,
    results.source
from ranked_results as results
where results.preference = 1

union all

select
    encounter_id,
    'laps' as score,
    'urea_creatinine_ratio' as part,
    urea_creatinine_ratio_points as points,
    null as code_system,
    null as code,
    null as comparator,
    urea_creatinine_ratio as result_value,
    null as result_unit,
    null as collected_at,
    encounter_id as source_encounter_id,
    'escobar_2008' as source
from {{ ref('casemix__laps') }}
where urea_creatinine_ratio is not null
