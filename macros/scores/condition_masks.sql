{# Each condition is one bit of a number, so that one aggregate collects many: {code_set: {mask, bits}}.
   Code sets share a mask while they fit. Its lowest bit marks a code that could not be read. #}
{% macro mask_layout() %}
    {% set layout = {} %}
    {% set next = namespace(mask=1, bit=1) %}
    {% for code_set, conditions in casemix.conditions().items() %}
        {% if next.bit + conditions.names | length > 63 %}
            {% set next.mask = next.mask + 1 %}
            {% set next.bit = 1 %}
        {% endif %}
        {% set bits = {} %}
        {% for name in conditions.names %}
            {% do bits.update({name: 2 ** (next.bit + loop.index0)}) %}
        {% endfor %}
        {% set next.bit = next.bit + bits | length %}
        {% do layout.update({code_set: {'mask': 'mask_' ~ next.mask, 'bits': bits}}) %}
    {% endfor %}
    {{ return(layout) }}
{% endmacro %}


{# One row for each encounter_id in `diagnoses`, with the masks of some code sets: null if a code cannot be read. #}
{% macro condition_masks(
    code_sets, diagnoses, columns={}, code_system=none, count_principal=none, count_complications=none,
    lookback_days=none, encounters=none, encounter_columns={}
) %}
    {%- do casemix.check_code_sets() %}
    {%- set layout = casemix.mask_layout().items() | selectattr('0', 'in', code_sets) | list %}
    {%- set masks = layout | map(attribute='1.mask') | unique | list %}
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
            codes.code
            {%- for mask in masks %},
            {% set bit -%}
            case
                when not codes.is_readable then 1
                {%- for code_set, place in layout if place.mask == mask %}
                {%- for name, value in place.bits.items() %}
                when matches.code_set = '{{ code_set }}' and matches.category = '{{ name }}' then {{ value }}
                {%- endfor %}
                {%- endfor %}
                else 0
            end
            {%- endset %}
            {{- casemix.dialect_sql('bit_or', casemix.cast_to('bigint', bit)) }} as {{ mask }}
            {%- endfor %}
        from codes
        left join matches on {{ casemix.same_code('codes', 'matches') }}
        group by codes.code_system, codes.code
    ),

    own_masks as (
        select
            diagnoses.encounter_id
            {%- for mask in masks %},
            {% set counted = 'case when is_counted is null then 1 when is_counted or {0} = 1 then {0} else 0 end'.format(mask) -%}
            {{ casemix.dialect_sql('bit_or', counted) }} as {{ mask }}
            {%- if lookback_days %},
            {{ casemix.dialect_sql('bit_or', mask) }} as history_{{ mask }}
            {%- endif %}
            {%- endfor %}
        from {{ rows }} as diagnoses
        inner join code_masks on {{ casemix.same_code('diagnoses', 'code_masks') }}
        where diagnoses.encounter_id is not null
        group by diagnoses.encounter_id
    )

    {%- if lookback_days %},

    stays as ({{ casemix.stays_of(encounters, casemix.read_input('encounters', encounters, encounter_columns)) }}),

    with_history as (
        select
            encounter_id
            {%- for mask in masks %},
            {{ casemix.dialect_sql('bit_or', mask) }} as {{ mask }}
            {%- endfor %}
        from (
            select encounter_id, {{ masks | join(', ') }} from own_masks
            union all
            select own_masks.encounter_id, earlier_masks.history_{{ masks | join(', earlier_masks.history_') }}
            from {{ casemix.earlier_stays('stays', lookback_days) }} as pairs
            inner join own_masks on pairs.encounter_id = own_masks.encounter_id
            inner join own_masks as earlier_masks on pairs.earlier_encounter_id = earlier_masks.encounter_id
        ) as own_and_earlier
        group by encounter_id
    )
    {%- endif %}

    select
        encounter_id
        {%- for mask in masks %},
        case when not {{ casemix.has_bit(mask, 1) }} then {{ mask }} end as {{ mask }}
        {%- endfor %}
    from {{ 'with_history' if lookback_days else 'own_masks' }}
{% endmacro %}
