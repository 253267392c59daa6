{{ config(enabled=casemix.is_enabled(), materialized=casemix.long_view()) }}

{% set weights = [] %}
{% for code_set, conditions in casemix.conditions().items() %}
    {% for score, points in conditions.scores.items() %}
        {% for name in conditions.names %}
            {% set contest = conditions.replaced_by.get(name, name) %}
            {% do weights.append([score, code_set, name, points[loop.index0], contest]) %}
        {% endfor %}
    {% endfor %}
{% endfor %}
{% set maximised, is_scored = [], [] %}
{% for name, code_set in casemix.own_code_sets().items() %}
    {% do maximised.extend([name] if code_set.combine == 'max' else []) %}
    {% do is_scored.append(
        'matches.code_set = ' ~ casemix.literal(name) ~ ' and scores.' ~ casemix.identifier(name) ~ ' is not null'
    ) %}
{% endfor %}
{% set published = casemix.union_of_code_sets(casemix.conditions()) %}
{% set stays = ref('casemix__encounters') %}

-- Within one `contest` only the best candidate scores: a severe form beats the mild one that it replaces.
with weights as (
    {{ casemix.constant_rows(
        {'score': 'text', 'code_set': 'text', 'category': 'text', 'points': 'double', 'contest': 'text'}, weights
    ) }}
),

coded as (
    select
        matches.encounter_id,
        weights.score,
        matches.category as part,
        weights.points,
        matches.clean_system,
        matches.clean_code,
        matches.source_encounter_id,
        matches.source,
        weights.contest,
        case when weights.contest = matches.category then 1 else 0 end as strength
    from {{ casemix.matched_diagnoses(published, ['code_set', 'category', 'source']) }} as matches
    inner join weights on matches.code_set = weights.code_set and matches.category = weights.category
    inner join {{ ref('casemix__charlson') }} as charlson on matches.encounter_id = charlson.encounter_id
    where charlson.charlson_index is not null

    union all

    select
        matches.encounter_id,
        matches.code_set as score,
        matches.category as part,
        matches.weight as points,
        matches.clean_system,
        matches.clean_code,
        matches.source_encounter_id,
        'local' as source,
        case when matches.code_set in ({{ casemix.literals(maximised) }}) then '' else matches.category end as contest,
        matches.weight as strength
    from {{ casemix.matched_own_codes() }} as matches
    inner join {{ ref('casemix__code_set_scores') }} as scores on matches.encounter_id = scores.encounter_id
    where {{ is_scored | join(' or ') or 'false' }}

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
        parts.description as contest,
        0 as strength
    from ({{ casemix.pimr_parts(ref('int_casemix__index_procedures')) }}) as parts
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
        '' as contest,
        0 as strength
    from {{ ref('casemix__diagnosis_groups') }}
    where diagnosis_group is not null
),

ranked_codes as (
    select
        *,
        row_number() over (
            partition by encounter_id, score, contest
            order by
                strength desc,
                case when source_encounter_id = encounter_id then 1 else 2 end,
                case when source = 'local' then 2 else 1 end,
                clean_code asc,
                source_encounter_id asc
        ) as preference
    from coded
),

-- A stay whose LAPS is null shows only the results that could not be used.
results as (
    select
        results.*,
        case when laps.laps is not null then results.points end as earned
    from ({{ casemix.lab_points(ref('stg_casemix__labs'), casemix.admission_windows(stays)) }}) as results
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
