{{ config(enabled=casemix.preset_for('labs') == 'mimic_iv', materialized=casemix.view_where_safe()) }}

-- The blood tests of d_labitems, whole-blood and calculated forms included, and any item in casemix_values.
{% set tests = {
    'albumin': [50862, 52022, 53085, 53138],
    'bilirubin': [50885, 53089],
    'bun': [51006, 52647],
    'creatinine': [50912, 52024, 52546],
    'glucose': [50809, 50931, 52027, 52569],
    'hematocrit': [50810, 51221, 51638, 51639, 52028],
    'sodium': [50824, 50983, 52455, 52623],
    'wbc': [51300, 51301, 51755, 51756],
    'arterial_pco2': [50818],
    'arterial_ph': [50820],
    'arterial_po2': [50821],
} %}
{% set own_items = (casemix.setting('values').get('labs') or {}).get('test', {}) | map('int') | select | list %}
{% set item = casemix.cast_to('integer', 'itemid') %}
{% set labevents = casemix.preset_table('labevents') or casemix.empty_table([
    'hadm_id', 'subject_id', 'specimen_id', 'itemid', 'value', 'valuenum', 'valueuom', 'charttime'
]) %}

-- An item does not say whether a blood gas is arterial: item 52033 of the same specimen does.
with arterial as (
    select distinct specimen_id from {{ labevents }} as supplied
    where {{ item }} = 52033 and value = 'ART.'
),

named as (
    select
        results.hadm_id as encounter_id,
        results.subject_id as patient_id,
        case
            when {{ item }} in ({{ casemix.literals(own_items or [0]) }}) then {{ casemix.cast_to('text', 'itemid') }}
            {% for test, items in tests.items() %}
                when
                    {{ item }} in ({{ casemix.literals(items) }})
                    {{ 'and arterial.specimen_id is not null' if 'arterial' in test }}
                    then '{{ test }}'
            {% endfor %}
        end as test,
        {{ casemix.filled_text('results.valuenum') }} as valuenum,
        {{ casemix.filled_text('results.value') }} as value_text,
        {{ casemix.optional_text(labevents, 'comments', 'results') }} as comments,
        results.valueuom as unit,
        results.charttime as collected_at
    from {{ labevents }} as results
    left join arterial on results.specimen_id = arterial.specimen_id
),

-- A result beyond the assay's range has no valuenum. It is in `value`, or more often opens `comments`, as in
-- "<3*." or "GREATER THAN 500.  VERIFIED.". Those become <3 and >500.
-- The sentence must end after the number or its unit, since "LESS THAN 1 ML RECEIVED" is no result.
{% set words = casemix.replace_matches("upper(coalesce(nullif(value_text, '___'), comments))", '[^!-~]+', ' ') %}
{% set signed -%}
    replace(replace(replace({{ words }}, 'LESS THAN', '<'), 'GREATER THAN', '>'), ' OR EQUAL TO', '=')
{%- endset %}
{% set number = '[0-9]+(,[0-9]{3})*([.][0-9]+)?|[.][0-9]+' %}
{% set bound = '^([<>]=?) ?(' ~ number ~ ')[ *]*([A-Z]+/[A-Z]+|MM ?HG|%)?[ *]*([.;]([^0-9].*)?)?$' %}
valued as (
    select
        encounter_id,
        patient_id,
        test,
        case
            when valuenum is not null then valuenum
            when {{ casemix.matches('value_text', '^[0-9]*[.]?[0-9]+$') }} then value_text
            when {{ casemix.matches(signed, bound) }}
                then replace({{ casemix.replace_matches(signed, bound, '$1$2') }}, ',', '')
        end as value,
        unit,
        collected_at
    from named
    where test is not null
)

select * from valued
where value is not null
