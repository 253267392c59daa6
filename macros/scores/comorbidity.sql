{# Public. One row for each encounter_id in `diagnoses`: charlson_index, charlson_quan, charlson_deyo and a
   flag for each condition. docs/macros.md lists the options. #}
{% macro charlson(diagnoses) %}
    {{ return(casemix._score_diagnoses(['charlson', 'charlson_deyo'], diagnoses, kwargs)) }}
{% endmacro %}


{# Public. As charlson(), with elixhauser_van_walraven, elixhauser_swiss and elixhauser_count. #}
{% macro elixhauser(diagnoses) %}
    {{ return(casemix._score_diagnoses(['elixhauser'], diagnoses, kwargs)) }}
{% endmacro %}


{# Public. Both in one pass: their scores but charlson_deyo, and flags named charlson_... and elixhauser_... #}
{% macro comorbidities(diagnoses) %}
    {{ return(casemix._score_diagnoses(['charlson', 'elixhauser'], diagnoses, kwargs)) }}
{% endmacro %}


{% macro _score_diagnoses(code_sets, diagnoses, options) %}
    {{ return(casemix.condition_scores(code_sets, '(' ~ casemix.condition_masks(code_sets, diagnoses, **options) ~ ')')) }}
{% endmacro %}


{# The scores and flags of some code sets, from condition_masks(), and any `kept` columns of those rows.
   Deyo's set gives only its score. #}
{% macro condition_scores(code_sets, masks, kept=[]) %}
    {%- set conditions = casemix.conditions() %}
    {%- set layout = casemix.mask_layout() %}
    {%- set flagged = code_sets | reject('eq', 'charlson_deyo') | list %}
    {%- set prefixes = {} %}
    {%- for code_set in code_sets %}
        {%- do prefixes.update({code_set: '' if flagged == [code_set] else code_set ~ '_'}) %}
    {%- endfor %}
    select
        encounter_id
        {%- for code_set in code_sets %}
        {%- for score, weights in conditions[code_set].scores.items() %},
        {% for name, weight in zip(conditions[code_set].names, weights) if weight -%}
        {{ ' + ' if not loop.first }}{{ weight }} * {{ prefixes[code_set] }}{{ name }}
        {%- endfor %} as {{ score }}
        {%- endfor %}
        {%- endfor %}
        {%- for code_set in flagged %}
        {%- for name in conditions[code_set].names %},
        {{ prefixes[code_set] }}{{ name }}
        {%- endfor %}
        {%- endfor %}
        {%- for name in kept %},
        {{ name }}
        {%- endfor %}
    from (
        {#- Flags get their last names here: renaming those of a sum doubles Spark's planning time with each. #}
        select
            {{ (['encounter_id'] + kept) | join(', ') }}
            {%- for code_set in code_sets %}
            {%- set mask, bits = layout[code_set].mask, layout[code_set].bits %}
            {%- for name, bit in bits.items() %},
            {%- set severe = bits.get(conditions[code_set].replaced_by.get(name), 0) %}
            cast({{ casemix.dialect_sql('bit_and', mask, bit + severe) }} = {{ bit }} as integer) as {{ prefixes[code_set] }}{{ name }}
            {%- endfor %}
            {%- endfor %}
        from {{ masks }} as masks
    ) as flags
{% endmacro %}
