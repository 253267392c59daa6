{# Corrections to how a variable is computed. A model stores the names of those that it was fitted after.
   An earlier one is stale if it `uses` the variable or input, and the correction changes over 1% of the `rows`. #}
{% macro corrections(built_with) %}
    {% set stays, procedures = ref('casemix', 'int_casemix__features'), ref('casemix', 'stg_casemix__procedures') %}
    {% set zeros %}(
        select zeros.encounter_id is not null as has_zero
        from {{ stays }} as stays
        left join (
            select distinct encounter_id from {{ ref('casemix', 'int_casemix__lab_findings') }} where problem = 'placeholder_value'
        ) as zeros on stays.encounter_id = zeros.encounter_id
    ){% endset %}
    {% set admissions %}(
        select admitted_at_is_date, count(case when not admitted_at_is_date then 1 end) over () as timed from {{ stays }}
    ){% endset %}
    {% set classes %}(
        select count(distinct case when category = 'other' then 0 else 1 end) as kinds
        from {{ ref('casemix', 'int_casemix__surgery_procedures') }}
        group by surgery_id
    ){% endset %}
    {% set cancers %}(
        select surgeries.charlson_index - stays.charlson_index as gain
        from {{ ref('casemix', 'int_casemix__surgery_features') }} as surgeries
        inner join {{ stays }} as stays on surgeries.encounter_id = stays.encounter_id
    ){% endset %}
    {% set charlson = [] %}
    {% for score, index in casemix.index_catalog().items() if index.code_set.startswith('charlson') and not index.is_own %}
        {% do charlson.append(score) %}
    {% endfor %}
    {{ return({
        'first results end 24 hours after admission': {'uses': ['first_labs'], 'changes': true},
        'a result of 0 is no result': {'uses': ['laps', 'laps_index_day'], 'rows': zeros, 'changes': 'has_zero'},
        'an admission at midnight may be a date': {
            'uses': ['laps', 'laps_index_day'], 'rows': admissions, 'changes': 'admitted_at_is_date and timed > 0',
        },
        'U is not present on admission, and 0 is exempt': {
            'uses': ['diagnoses.present_on_admission'],
            'changes': built_with.input.get('diagnoses marked U, or exempt as 0') == 'present',
        },
        "CIHI's diagnosis types follow its HSMR": {
            'uses': ['diagnoses.present_on_admission', 'diagnoses.is_principal'],
            'changes': casemix.setting('preset') == 'cihi',
        },
        'labs end before the day of an untimed procedure': {
            'uses': ['laps_index_day'],
            'rows': procedures,
            'changes': 'performed_at = ' ~ casemix.cast_to('timestamp', 'cast(performed_at as date)'),
        },
        'only a therapeutic procedure sets the index day': {
            'uses': ['laps_index_day', 'pimr', 'index_procedures'],
            'rows': procedures,
            'changes': 'performed_at is not null and ' ~ casemix.clean_code_system('code_system') ~ " = 'cci' and trim(code) not like '1%'",
        },
        'an ancillary procedure does not class an operation': {'uses': ['s_mpm', 'pospom'], 'rows': classes, 'changes': 'kinds > 1'},
        'the cancer that is operated on counts': {
            'uses': ['pospom'] + charlson, 'grain': 'surgery', 'rows': cancers, 'changes': 'gain > 0',
        },
    }) }}
{% endmacro %}


{# The first correction that a stored spec was fitted before, and that changes its variables here; or none. #}
{% macro missed_correction(spec, built_with) %}
    {% set used = spec.steps | sum('terms', start=[]) | sum('columns', start=[]) + spec.depends_on.inputs | list %}
    {% for name, correction in casemix.corrections(built_with).items() if name not in spec.depends_on.get('corrections', []) %}
        {% if correction.uses | select('in', used) | list and correction.get('grain', spec.grain) == spec.grain %}
            {% set share = 'select avg(case when ' ~ correction.changes ~ ' then 1e0 else 0e0 end) as changed from ' ~ correction.rows ~ ' as probe' %}
            {% set applies = (casemix.query_rows(share)[0].changed or 0) > 0.01 if correction.rows else correction.changes %}
            {% if applies %}
                {{ return(name) }}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
