{# Public. One row for each encounter_id in `diagnoses`: charlson_index, charlson_quan, charlson_deyo and a
   flag for each condition. docs/macros.md lists the options. #}
{% macro charlson(diagnoses) %}
    {{ return(casemix._score_diagnoses(['charlson', 'charlson_deyo'], diagnoses, **kwargs)) }}
{% endmacro %}


{# Public. As charlson(), with elixhauser_van_walraven, elixhauser_swiss and elixhauser_count. #}
{% macro elixhauser(diagnoses) %}
    {{ return(casemix._score_diagnoses(['elixhauser'], diagnoses, **kwargs)) }}
{% endmacro %}


{# Public. Both in one pass: their scores but charlson_deyo, and flags named charlson_... and elixhauser_... #}
{% macro comorbidities(diagnoses) %}
    {{ return(casemix._score_diagnoses(['charlson', 'elixhauser'], diagnoses, **kwargs)) }}
{% endmacro %}


{% macro _score_diagnoses(
    code_sets, diagnoses, columns={}, code_system=none, count_principal=none, count_complications=none,
    lookback_days=none, encounters=none, encounter_columns={}
) %}
    {%- do casemix.check_code_sets() %}
    {%- do casemix.require_principal(casemix.input_source('diagnoses', diagnoses, columns), count_principal) %}
    {%- set looks_back = casemix.setting('lookback_days', lookback_days) %}
    {%- if looks_back and encounters is none %}
        {%- do casemix.fail('a lookback needs the dates of the stays. Pass encounters=ref(...) as well, or lookback_days=0.') %}
    {%- endif %}
    {%- set rows = '(' ~ casemix.read_input('diagnoses', diagnoses, columns, code_system) ~ ')' %}
    {%- set counting = dict(count_principal=count_principal, count_complications=count_complications, lookback_days=lookback_days) %}
    {%- set stays = '(' ~ casemix.stays_of(encounters, casemix.read_input('encounters', encounters, encounter_columns)) ~ ')' if looks_back %}
    {{ casemix.wide_scores(code_sets, rows, stays, counting) }}
{% endmacro %}


{# The scores and flags of some code sets, for each stay in the staged `diagnoses`. #}
{% macro wide_scores(code_sets, diagnoses, stays, counting={}) %}
    {%- set wide = casemix.wide_columns(code_sets) %}
    with codes as ({{ casemix.distinct_codes(diagnoses, 'diagnoses', with_missing=true) }}),

    matches as ({{ casemix.diagnosed_conditions(diagnoses, 'codes', casemix.code_lists(code_sets), stays, counting) }}),

    indices as (
        select
            {%- for score in wide.scores %}
            case when has_readable_diagnoses then coalesce(totals.{{ score }}, 0) end as {{ score }},
            {%- endfor %}
            {{- casemix.known_flags(wide.flags, 'has_readable_diagnoses') }}
            diagnosed.encounter_id
        from ({{ casemix.diagnosed_stays(diagnoses, 'codes', stays, counting) }}) as diagnosed
        left join ({{ casemix.index_totals('matches', wide.scores, wide.flags) }}) as totals
            on diagnosed.encounter_id = totals.encounter_id
    )

    select {{ casemix.wide_select(code_sets, packed=code_sets) }}
    from indices
{% endmacro %}
