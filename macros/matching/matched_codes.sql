{# Each of `rows` (diagnoses or procedures, as `table` says) with each row of `map` that its code matches. #}
{% macro matched_rows(rows, table, map, columns=['category']) -%}
    (
        select
            coded.*,
            matches.clean_system,
            matches.clean_code,
            matches.{{ columns | join(', matches.') }}
        from {{ rows }} as coded
        inner join (
            {{ casemix.match_codes('(' ~ casemix.distinct_codes(rows, table) ~ ')', map, columns) }}
        ) as matches on {{ casemix.same_code('coded', 'matches') }}
    )
{%- endmacro %}


{# The diagnoses that count for each stay and match `map`, and the stay that each came from.
   Every diagnosis of an earlier stay counts, since by now it is history. #}
{% macro matched_diagnoses(map, columns=['category'], diagnoses='stg_casemix__diagnoses') %}
    {%- set matches = casemix.matched_rows(casemix.counted_diagnoses(ref('casemix', diagnoses)), 'diagnoses', map, columns) %}
    {%- set kept = (['clean_system', 'clean_code'] + columns) | join(', ') -%}
    (
        select encounter_id, encounter_id as source_encounter_id, {{ kept }}
        from {{ matches }} as matches
        where is_counted
        {%- if casemix.setting('lookback_days') %}
        union all
        select pairs.encounter_id, pairs.earlier_encounter_id as source_encounter_id, {{ kept }}
        from {{ casemix.earlier_stays(ref('casemix', 'casemix__encounters'), casemix.setting('lookback_days')) }} as pairs
        inner join {{ matches }} as matches on pairs.earlier_encounter_id = matches.encounter_id
        {%- endif %}
    )
{%- endmacro %}


{# The same for the user's own code sets, which may be of procedures too. #}
{% macro matched_own_codes() %}
    {%- set columns = ['code_set', 'category', 'weight'] %}
    {%- set own = '(select * from ' ~ casemix.local_code_sets() ~ ' as local_codes where code_set in (' ~ casemix.literals(casemix.own_code_sets()) ~ ')' -%}
    (
        select *
        from {{ casemix.matched_diagnoses(own ~ " and applies_to = 'diagnoses')", columns) }} as diagnoses
        union all
        select encounter_id, encounter_id as source_encounter_id, clean_system, clean_code, {{ columns | join(', ') }}
        from {{ casemix.matched_rows(ref('casemix', 'stg_casemix__procedures'), 'procedures', own ~ " and applies_to = 'procedures')", columns) }} as procedures
    )
{%- endmacro %}
