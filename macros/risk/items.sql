{# The items (encounter_id, item, value) of a `flags` or `values` term, for the stays in the relation `stays`.
   python/casemix/specs/features.yml lists the sets of items, and the options that a term of each has. #}
{% macro item_rows(term, stays) %}
    {%- set name, term = term.columns[0], casemix.with_earlier_options(term) %}
    {%- set own = {
        'index_procedures': casemix._index_procedure_items, 'diagnoses': casemix._diagnosis_items,
        'prior_diagnoses': casemix._prior_diagnosis_items, 'first_labs': casemix._first_lab_items,
    } %}
    {%- set wanted = '(select * from ' ~ ref('casemix', 'casemix__encounters') ~ ' where encounter_id in (select encounter_id from ' ~ stays ~ ' as wanted))' -%}
    (
        select encounter_id, item, {{ 'max(value)' if name == 'first_labs' and term.kind == 'values' else '1' }} as value
        from ({{ own[name](wanted, term) if name in own else casemix._code_set_items(name) }}) as items
        where item is not null
            {%- for prefix in term.exclude %}
            and substr(item, 1, {{ prefix | length }}) <> {{ casemix.literal(prefix) }}
            {%- endfor %}
        group by encounter_id, item
    )
{%- endmacro %}


{# A model learns its own weights, so a condition counts here even beside its severe form. #}
{% macro _code_set_items(name) %}
    select matches.encounter_id, rules.category as item
    from {{ casemix.staged_conditions([name]) }} as matches
    inner join {{ casemix.condition_rules() }} as rules on matches.condition_id = rules.condition_id
    where matches.cancels = 0
{% endmacro %}


{# As "cci:1HZ30 emergent". A code is whole, unless the term gives the `characters` to keep in its system. #}
{% macro _index_procedure_items(stays, term) %}
    select
        encounter_id,
        clean_system || ':' || case
            {%- for system, characters in term.characters.items() %}
            when clean_system = {{ casemix.literal(system) }} then substr(clean_code, 1, {{ characters }})
            {%- endfor %}
            when true then clean_code
        end || ' ' || coalesce(urgency, 'unknown') as item
    from {{ ref('casemix', 'int_casemix__index_procedures') }}
    where is_readable and is_candidate
{% endmacro %}


{# Three-character diagnoses that count for this stay, less the codes of the set that the term is `without`. #}
{% macro _diagnosis_items(stays, term) %}
    {%- set diagnoses = casemix.counted_diagnoses(ref('casemix', 'stg_casemix__diagnoses')) %}
    {%- set codes = '(' ~ casemix.distinct_codes(diagnoses, 'diagnoses') ~ ')' %}
    select diagnoses.encounter_id, {{ casemix.code_label('codes.clean_system', 'substr(codes.clean_code, 1, 3)') }} as item
    from {{ diagnoses }} as diagnoses
    inner join {{ stays }} as stays on diagnoses.encounter_id = stays.encounter_id
    inner join {{ codes }} as codes on {{ casemix.same_code('diagnoses', 'codes') }}
    {%- if term.without %}
    left join ({{ casemix.match_codes(codes, casemix.code_lists([term.without]), []) }}) as excluded
        on {{ casemix.same_code('diagnoses', 'excluded') }}
    {%- endif %}
    where diagnoses.is_counted {{ 'and excluded.code is null' if term.without }}
{% endmacro %}


{% macro _prior_diagnosis_items(stays, term) %}
    {%- set diagnoses = ref('casemix', 'stg_casemix__diagnoses') %}
    select pairs.encounter_id, {{ casemix.code_label('codes.clean_system', 'substr(codes.clean_code, 1, 3)') }} as item
    from {{ casemix.earlier_stays(ref('casemix', 'casemix__encounters'), term.within_days) }} as pairs
    inner join {{ stays }} as stays on pairs.encounter_id = stays.encounter_id
    inner join {{ diagnoses }} as diagnoses on pairs.earlier_encounter_id = diagnoses.encounter_id
    inner join ({{ casemix.distinct_codes(diagnoses, 'diagnoses') }}) as codes on {{ casemix.same_code('diagnoses', 'codes') }}
    where codes.is_readable
{% endmacro %}


{# The first result of each test from the opening of the lab window to `within_hours` after admission. A test that we know
   is put in SI units, and 0 or a value outside its bands is no result; any other is an item for each of its units. #}
{% macro _first_lab_items(stays, term) %}
    {%- set labs = ref('casemix', 'stg_casemix__labs') %}
    {%- set windows %}(
        select windows.encounter_id, windows.patient_id, windows.opens_at,
            {{ casemix.dialect_sql('add_seconds', 'stays.admitted_at', 3600 * term.within_hours) }} as closes_at
        from {{ casemix.admission_windows(ref('casemix', 'casemix__encounters')) }} as windows
        inner join {{ stays }} as stays on windows.encounter_id = stays.encounter_id
    ){% endset %}
    select encounter_id, item, value
    from (
        select *, row_number() over (partition by encounter_id, item order by collected_at, value) as result_number
        from (
            select
                results.encounter_id,
                results.collected_at,
                case when spellings.scored_unit is null then spellings.measure || ' (' || spellings.clean_unit || ')' else spellings.measure end as item,
                results.value * spellings.factor * case
                    when spellings.measure = 'hematocrit' and results.value > 1 then 0.01 else spellings.to_si
                end as value
            from {{ casemix.results_in_windows(labs, windows) }} as results
            inner join ({{ casemix.lab_spellings(labs) }}) as spellings
                on results.test = spellings.test and results.unit = spellings.unit
            left join (select distinct measure, unit from {{ casemix.point_bands() }} as bands) as banded
                on spellings.measure = banded.measure and spellings.scored_unit = banded.unit
            {{ casemix.join_band('bands', 'spellings.measure', 'spellings.scored_unit', 'results.value * spellings.factor') }}
            where results.value is not null and results.collected_at is not null
                and (banded.measure is null or bands.measure is not null) and not {{ casemix.is_zero('results', 'spellings') }}
        ) as results
    ) as numbered
    where result_number = 1
{% endmacro %}


{# A term that was stored before it had these options was fitted with these values. They must never change. #}
{% macro with_earlier_options(term) %}
    {% set options = {
        'diagnoses': {'without': 'infarction_excluded'},
        'prior_diagnoses': {'within_days': 365},
        'first_labs': {'within_hours': 24},
        'index_procedures': {'characters': {'cci': 5, 'icd10pcs': 4}, 'variants_after': ' '},
    } %}
    {{ return(dict(options.get(term.columns | first, {}), **term)) }}
{% endmacro %}


{# Which items a model reads is known only once its seed is loaded, and dbt wants every edge before that. #}
{% macro depend_on_model_inputs() %}
    {%- set edges = [casemix.grains(), casemix.condition_rules(), casemix.point_bands()] %}
    {%- for name in [
        'stg_casemix__diagnoses', 'stg_casemix__procedures', 'stg_casemix__labs', 'casemix__encounters',
        'int_casemix__index_procedures', 'int_casemix__surgery_procedures', 'int_casemix__lab_findings',
        'int_casemix__chronic_indices', 'casemix_lab_tests', 'casemix_lab_units', 'casemix_pimr_points',
    ] %}
        {%- do ref('casemix', name) %}
    {%- endfor %}
{%- endmacro %}
