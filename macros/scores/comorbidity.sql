{# Public. One row for each encounter_id in `diagnoses`: charlson_index, charlson_quan, charlson_deyo and a
   flag for each condition. docs/macros.md lists the options. #}
{% macro charlson(diagnoses) %}
    {{ return(casemix.score_conditions(['charlson', 'charlson_deyo'], diagnoses, **kwargs)) }}
{% endmacro %}


{# Public. As charlson(), with elixhauser_van_walraven, elixhauser_swiss and elixhauser_count. #}
{% macro elixhauser(diagnoses) %}
    {{ return(casemix.score_conditions(['elixhauser'], diagnoses, **kwargs)) }}
{% endmacro %}


{# Public. Both in one pass: their scores but charlson_deyo, and flags named charlson_... and elixhauser_... #}
{% macro comorbidities(diagnoses) %}
    {{ return(casemix.score_conditions(['charlson', 'elixhauser'], diagnoses, **kwargs)) }}
{% endmacro %}


{# The scores and flags of some code sets; Deyo's gives only its score. Each condition is one bit of a number,
   so that one aggregate collects them all. The lowest bit marks a stay with a code that could not be read. #}
{% macro score_conditions(
    code_sets, diagnoses, columns={}, code_system=none, count_principal=none, count_complications=none,
    lookback_days=none, encounters=none, encounter_columns={}
) %}
    {%- set conditions = casemix.conditions() %}
    {%- set flagged = code_sets | reject('eq', 'charlson_deyo') | list %}
    {%- set bits, prefixes = {}, {} %}
    {%- for code_set in code_sets %}
        {%- do prefixes.update({code_set: '' if flagged == [code_set] else code_set ~ '_'}) %}
        {%- for name in conditions[code_set].names %}
            {%- do bits.update({(code_set, name): 2 ** (bits | length + 1)}) %}
        {%- endfor %}
    {%- endfor %}
    {%- set rows = casemix.counted_diagnoses(diagnoses, columns, code_system, count_principal, count_complications) %}
    {%- set lookback_days = casemix.setting('lookback_days', lookback_days) %}
    {%- if lookback_days and encounters is none %}
        {%- do casemix.fail('a lookback needs the dates of the stays. Pass encounters=ref(...) as well, or lookback_days=0.') %}
    {%- endif %}

    with codes as ({{ casemix.distinct_codes(rows, 'diagnoses') }}),

    matches as (
        {{ casemix.match_codes('codes', casemix.union_of_code_sets(code_sets), ['code_set', 'category']) }}
    ),

    code_masks as (
        select
            codes.code_system,
            codes.code,
            {% set bit -%}
            case
                when not codes.is_readable then 1
                {%- for (code_set, name), value in bits.items() %}
                when matches.code_set = '{{ code_set }}' and matches.category = '{{ name }}' then {{ value }}
                {%- endfor %}
                else 0
            end
            {%- endset %}
            {{- casemix.dialect_sql('bit_or', casemix.cast_to('bigint', bit)) }} as mask
        from codes
        left join matches on {{ casemix.same_code('codes', 'matches') }}
        group by codes.code_system, codes.code
    ),

    own_masks as (
        select
            diagnoses.encounter_id,
            {{ casemix.dialect_sql('bit_or', 'case when diagnoses.is_counted is null then 1 when diagnoses.is_counted or code_masks.mask = 1 then code_masks.mask else 0 end') }} as mask
            {%- if lookback_days %},
            {{ casemix.dialect_sql('bit_or', 'code_masks.mask') }} as history
            {%- endif %}
        from {{ rows }} as diagnoses
        inner join code_masks on {{ casemix.same_code('diagnoses', 'code_masks') }}
        where diagnoses.encounter_id is not null
        group by diagnoses.encounter_id
    ),

    {%- if lookback_days %}

    masks as (
        select encounter_id, {{ casemix.dialect_sql('bit_or', 'mask') }} as mask
        from (
            select encounter_id, mask from own_masks
            union all
            select own_masks.encounter_id, earlier_masks.history as mask
            from {{ casemix.earlier_stays('(' ~ casemix.read_input('encounters', encounters, encounter_columns) ~ ')', lookback_days) }} as pairs
            inner join own_masks on pairs.encounter_id = own_masks.encounter_id
            inner join own_masks as earlier_masks on pairs.earlier_encounter_id = earlier_masks.encounter_id
        ) as own_and_earlier
        group by encounter_id
    ),
    {%- endif %}

    {# Flags get their last names here: renaming those of a sum doubles Spark's planning time with each. #}
    flags as (
        select
            encounter_id
            {%- for (code_set, name), value in bits.items() %},
            {%- set severe = bits.get((code_set, conditions[code_set].replaced_by.get(name)), 0) %}
            case when mask is null then null when {{ casemix.dialect_sql('bit_and', 'mask', value + severe) }} = {{ value }} then 1 else 0 end as {{ prefixes[code_set] }}{{ name }}
            {%- endfor %}
        from (
            select encounter_id, case when {{ casemix.dialect_sql('bit_and', 'mask', 1) }} = 0 then mask end as mask
            from {{ 'masks' if lookback_days else 'own_masks' }}
        ) as readable
    )

    select
        encounter_id
        {%- for code_set in code_sets %}
        {%- for score, weights in conditions[code_set].scores.items() %},
        {% for name, weight in zip(conditions[code_set].names, weights) if weight -%}
        {{ ' + ' if not loop.first }}{{ weight }} * {{ prefixes[code_set] }}{{ name }}
        {%- endfor %} as {{ score }}
        {%- endfor %}
        {%- endfor %}
        {%- for code_set, name in bits if code_set in flagged %},
        {{ prefixes[code_set] }}{{ name }}
        {%- endfor %}
    from flags
{% endmacro %}


{# For the package's models: the columns of score_conditions() other than encounter_id. #}
{% macro condition_columns(code_sets) %}
    {% set columns = [] %}
    {% for code_set in code_sets %}
        {% do columns.extend(casemix.conditions()[code_set].scores) %}
    {% endfor %}
    {{ return(columns + casemix.conditions()[code_sets[0]].names) }}
{% endmacro %}
