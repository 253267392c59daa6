{{ config(enabled=casemix.is_enabled()) }}

-- Facilities and months that lack what the others have.
{% set contents = ref('int_casemix__stay_contents') %}
{% set feeds = [
    ['labs', 'gone_missing', 'laps_results is not null', 'laps_results > 0'],
    ['diagnoses', 'gone_missing', 'true', 'diagnoses > 0'],
    ['diagnoses', 'secondaries_gone_missing', 'diagnoses > 0', 'secondaries > 0'],
] %}

with
{% for _, _, could_have, has in feeds %}
    gaps_{{ loop.index }} as ({{ casemix.feed_gaps(contents, could_have, has) }}){{ ',' if not loop.last }}
{% endfor %}

{% for table, problem, could_have, _ in feeds %}
    {{ 'union all' if not loop.first }}
    select {{ casemix.finding(casemix.literal(table), casemix.literal(problem), detail='gaps.gap') }}
    from {{ contents }} as stays
    inner join gaps_{{ loop.index }} as gaps on {{ casemix.same_feed('stays', 'gaps') }}
    where {{ could_have }}
{% endfor %}
