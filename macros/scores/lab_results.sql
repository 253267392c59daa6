{# Our tests, then any that the user has added bands for. #}
{% macro laps_tests() %}
    {% set tests = [
        'sodium', 'urea', 'creatinine', 'albumin', 'hematocrit', 'wbc',
        'arterial_ph', 'arterial_pco2', 'arterial_po2', 'glucose', 'bilirubin',
    ] %}
    {% set seed = casemix.setting('point_bands') %}
    {% if seed %}
        {% set query %}
            select distinct measure from {{ casemix.local_point_bands() }} as local_bands
            where measure not in (select measure from {{ casemix.lookup_table('casemix_point_bands') }})
        {% endset %}
        {% do tests.extend(casemix.query_rows_if_built(seed, query) | map(attribute='measure') | sort) %}
    {% endif %}
    {{ return(tests) }}
{% endmacro %}


{# Each stay's lab window (opens_at, closes_at), both ends included. A date with no time of day runs to its end. #}
{% macro admission_windows(encounters, hours_before=none, hours_after=none, from_arrival=none) %}
    {%- set opens_at = casemix.dialect_sql('add_seconds', 'admitted_at', -3600 * casemix.setting('lab_hours_before', hours_before)) %}
    {%- set admitted_by = casemix.dialect_sql('add_seconds', 'admitted_at', 'case when admitted_at_is_date then 86399 else 0 end') -%}
    (
        select
            encounter_id,
            patient_id,
            {{ casemix.feed_columns('stays') }},
            case
                when {{ casemix.is_unreadable('stays', ['arrived_at']) }} then null
                {%- if casemix.setting('lab_window_from_arrival', from_arrival) %}
                when arrived_at < {{ opens_at }} then arrived_at
                {%- endif %}
                else {{ opens_at }}
            end as opens_at,
            {{ casemix.dialect_sql('add_seconds', admitted_by, 3600 * casemix.setting('lab_hours_after', hours_after)) }} as closes_at
        from {{ encounters }} as stays
    )
{%- endmacro %}


{# The results in each window. One with no encounter_id belongs to the patient's stay whose window holds it.
   One with no time might be in its stay's window, so it is kept. #}
{% macro results_in_windows(results, windows) -%}
    (
        {%- for key in ['encounter_id', 'patient_id'] %}
        select
            windows.encounter_id, results.test, results.unit, results.value, results.comparator,
            results.collected_at, results.unreadable_columns
        from {{ results }} as results
        inner join {{ windows }} as windows on results.{{ key }} = windows.{{ key }}
        where (results.value is not null or {{ casemix.is_unreadable('results', ['value']) }})
            and coalesce(results.collected_at between windows.opens_at and windows.closes_at, true)
            {{ 'union all' if loop.first else 'and results.encounter_id is null' }}
        {%- endfor %}
    )
{%- endmacro %}


{# Each distinct spelling of a test and unit: its `measure`, and if we know the unit, the `scored_unit` whose
   cut points apply and the `factor` into it. A test that we do not know is its own measure.
   The outer `distinct` keeps PostgreSQL from repeating these joins for every result. #}
{% macro lab_spellings(results) %}
    select distinct
        named.test,
        named.unit,
        named.clean_unit,
        coalesce(measures.measure, named.clean_test) as measure,
        measures.measure is not null as is_published,
        coalesce(units.unit, banded.unit) as scored_unit,
        coalesce(units.factor, 1) as factor,
        coalesce(units.to_si, 1) as to_si
    from (
        select
            spellings.test,
            spellings.unit,
            coalesce(synonyms.test, spellings.clean_test) as clean_test,
            spellings.clean_unit
        from (
            select test, unit, replace(lower({{ casemix.trimmed('test') }}), ' ', '_') as clean_test, clean_unit
            from ({{ casemix.with_clean_units('(select distinct test, unit from ' ~ results ~ ' as results)', casemix.setting('unit_aliases')) }}) as units
        ) as spellings
        left join {{ casemix.lookup_table('casemix_lab_tests') }} as synonyms on spellings.clean_test = synonyms.spelling
    ) as named
    left join (select distinct test, measure from {{ casemix.lookup_table('casemix_lab_units') }}) as measures
        on named.clean_test = measures.test
    left join {{ casemix.lookup_table('casemix_lab_units') }} as units
        on named.clean_test = units.test and named.clean_unit = units.spelling
    left join (select distinct measure, unit from {{ casemix.point_bands() }} as bands) as banded
        on named.clean_test = banded.measure and named.clean_unit = banded.unit
{% endmacro %}


{# Each LAPS result in a window, with its points: null if its value, unit or time cannot be used.
   A result meets the cut points of its own unit, since converting first mis-scores round numbers.
   "<x" and ">x" have the least `points` of the values that they allow, and the `most_points`. #}
{% macro lab_points(results, windows) %}
    {%- set value = "results.value * spellings.factor * case results.comparator when '<' then 0.999999e0 when '>' then 1.000001e0 else 1 end" %}
    {%- set si_value = value ~ ' * spellings.to_si' %}
    select
        results.*,
        spellings.measure,
        spellings.scored_unit,
        spellings.clean_unit,
        bands.source,
        {{ casemix.is_zero('results', 'spellings') }} as is_zero,
        case when results.comparator like '<%' then 1e-9 else {{ si_value }} end as least_si_value,
        case when results.comparator like '>%' then 1e9 else {{ si_value }} end as most_si_value,
        {%- for name, end in {'points': 'least', 'most_points': 'most'}.items() %}
        case
            when results.collected_at is null then null
            when results.comparator is null then bands.points
            when results.comparator like '<%' then bands.{{ end }}_points_below
            else bands.{{ end }}_points_above
        end as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ casemix.results_in_windows(results, windows) }} as results
    inner join ({{ casemix.lab_spellings(results) }}) as spellings
        on results.test = spellings.test and results.unit = spellings.unit
        and spellings.measure in ({{ casemix.literals(casemix.laps_tests()) }})
    {{ casemix.join_band('bands', 'spellings.measure', 'spellings.scored_unit', value) }}
{% endmacro %}


{# Exports write 0 for a test that was not done. A test of the user's own, such as troponin, may well be 0. #}
{% macro is_zero(results, spellings) -%}
    coalesce({{ results }}.value = 0 and {{ results }}.comparator is null and {{ spellings }}.is_published, false)
{%- endmacro %}


{# Whether a row of lab_points() is a zero that its stay's row of `laps` has passed over. #}
{% macro is_placeholder_result(results, laps) -%}
    ({{ results }}.is_zero and not coalesce({{ results }}.measure = 'wbc' and {{ results }}.points = {{ laps }}.wbc_points, false))
{%- endmacro %}
