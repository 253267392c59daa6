{# Every problem that casemix looks for: a list of [source_table, problem, severity, description].
   An error is a bad value that makes a score or an outcome null or unsafe, and counts towards the gate.
   A warning is something missing or odd. docs/data-quality.md explains the choices. #}
{% macro problems() %}
    {% set problems = [] %}
    {% for table in casemix.checked_tables() %}
        {% for kinds in [
            casemix._column_problems(table), casemix._own_problems().get(table, {}),
            casemix._code_problems(table) if table in casemix.code_shapes() else {},
            casemix._link_problems(table) if table != 'encounters' else {},
        ] %}
            {% for severity, descriptions in kinds.items() %}
                {% for problem, description in descriptions.items() %}
                    {% do problems.append([table, problem, severity, description]) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(problems) }}
{% endmacro %}


{% macro checked_tables() %}
    {{ return(['encounters', 'diagnoses', 'procedures', 'labs', 'surgeries', 'vitals']) }}
{% endmacro %}


{% macro _own_problems() %}
    {{ return({
        'encounters': {
            'error': {
                'impossible_age': 'birth_date gives an age below 0 or above 125, so there is no risk. Correct it; look for two-digit years and placeholder dates.',
                'discharge_before_admission': 'discharged_at is before admitted_at, so the stay is in no ratio. Correct one of them, or check casemix_date_order.',
                'no_admission_time': 'admitted_at is blank, so there is no lab window and LAPS is null. Fill it in.',
            },
            'warning': {
                'death_before_admission': 'The patient is recorded as dead before this admission, so the stay is in no ratio. Correct the death, or a patient_id that two people share.',
                'discharge_after_death': 'The patient left alive after their death_date, so the stay is in no ratio. Correct died_in_hospital or a date.',
                'died_twice': 'The patient died in another stay too, which has the death, so this one is in no ratio. Correct died_in_hospital, or a patient_id that two people share.',
                'repeated_stay': 'Another encounter_id has the same patient, facility, times and outcome, so this one is in no ratio. Export each stay once.',
                'contradictory_death': 'The patient died in hospital, but death_date is not the day of discharge. The discharge is taken as the death. Correct one of them.',
                'placeholder_patient_id': 'One patient_id stands for several people, so each of these stays is a patient of its own. Leave it blank where the patient is unknown.',
                'missing_age_years': 'There is no age, so there is no risk. Fill in age_years or birth_date.',
                'missing_died_in_hospital': 'The outcome is blank, so the stay is in no ratio. Fill it in, unless the stay is still open.',
                'missing_discharged_at': 'discharged_at is blank, so the stay is in no month, quarter or year, and is taken as open unless the patient died. Fill it in if the stay has ended.',
                'missing_facility_id': 'facility_id is blank, so the stay counts for no named facility. Fill it in.',
                'missing_followed_until': 'followed_until is blank, so death within a horizon is unknown. Fill it in for living and dead alike, or set casemix_deaths_complete_through.',
                'missing_admission_type': 'admission_type is blank, so it is a level of its own and PIMR may be null. Fill it in.',
            },
            'info': {
                'admission_without_time_of_day': 'admitted_at is a date, so the lab window runs to the end of that day. Give the time if you have it.',
            },
        },
        'diagnoses': {
            'error': {
                'lost_leading_zeros': 'Among hundreds of ICD-9 codes none begins with 0, so 0389 (sepsis) reads as 389 (hearing loss). Export the codes again as text.',
                'unreadable_earlier_stay': 'A stay in the lookback has a code that cannot be read, so the comorbidity scores are null. Correct that code.',
            },
            'warning': {
                'unknown_code': 'The code is in no diagnosis group. Correct it, or give it one in casemix_code_sets.',
                'code_lacks_detail': 'The code stops before the character that decides a condition, as E11 does for the complications of diabetes, so it earns no points for that. Export the whole code.',
                'code_newer_than_map': 'The principal diagnosis is not in the CCSR of 2023 that casemix ships, so it has the group of its prefix. Add a newer release with `casemix import ccsr`.',
                'no_diagnoses': 'The stay has no diagnoses, so its comorbidity scores and risk are null. Add them once it is coded.',
                'no_principal_diagnosis': 'No diagnosis is principal, so the stay has no diagnosis group. Mark one in is_principal.',
                'several_principal_diagnoses': 'Several diagnoses are principal, so the stay has a group only if they share one. Mark just one.',
                'gone_missing': 'A facility or month has almost no diagnoses, so its stays are in no ratio. Check that part of the extract.',
                'secondaries_gone_missing': 'A facility or month has far fewer stays with secondary diagnoses that count than the rest, which raises its ratio. Check its extract, coding and present_on_admission.',
            },
        },
        'procedures': {
            'info': {'not_in_cci': 'The published PIMR points are for CCI codes, so PIMR is null. The model pimr_local takes any system.'},
        },
        'labs': {
            'error': {
                'unknown_unit': 'casemix does not know the unit, so LAPS is null. Convert the results, or add the spelling to casemix_unit_aliases.',
                'impossible_value': 'The value is impossible in its unit, so LAPS is null. Correct the unit, or blank out placeholders such as 9999.',
                'censored_value': 'A value such as <135 could change the score, so LAPS is null. Give the measured value.',
                'missing_collected_at': 'collected_at is blank, so the result may be in the window and LAPS is null. Fill it in, or leave the row out.',
                'no_known_test': 'casemix knows none of the tests, so LAPS is null. Use LOINC codes, or map the names in casemix_values.',
                'none_in_window': 'No result is in the window before any admission, so LAPS is null. Check collected_at, casemix_time_zone and casemix_lab_hours_after.',
                'gone_missing': 'A facility or month has almost no results, which would pass as normal and raise its ratio, so its stays get no LAPS and no risk. Check that part of the extract, and its test names and times.',
            },
            'warning': {
                'placeholder_value': 'The result is 0, which stands for a test that was not done, so it is passed over. Leave such results blank.',
                'test_never_seen': 'A LAPS test has no result at all, and scores 0 for everyone. If it has another name, map that in casemix_values.',
            },
            'info': {
                'unknown_test': 'The test is no part of LAPS. If it is one under another name, map that in casemix_values.',
                'unmeasured': 'The stay has no LAPS result in its window, and scores 0. That is usual before an elective admission.',
            },
        },
        'surgeries': {
            'error': {
                'missing_started_at': 'started_at is blank, so the operation has no outcome. Fill it in.',
                'end_before_start': 'ended_at is before started_at, so the surgical Apgar is null. Correct one of them.',
            },
        },
        'vitals': {
            'error': {
                'missing_measured_at': 'measured_at is blank, so the surgical Apgar is null. Fill it in, or leave the row out.',
            },
        },
    }) }}
{% endmacro %}


{% macro _column_problems(table) %}
    {% set unreadable, placeholders, absent = {}, {}, {} %}
    {% for name, expected in casemix.fallible_columns(table).items() %}
        {% do unreadable.update({'unreadable_' ~ name: name ~ ' is not ' ~ expected ~ '.'}) %}
    {% endfor %}
    {% for name, column in casemix.contract()[table].columns.items() if column.kind in ['date', 'timestamp'] %}
        {% do placeholders.update({'placeholder_' ~ name: name ~ ' is a date such as 1900-01-01 or 9999-12-31, or is still to come, so it is not taken as a real date. Give the real one, or leave it blank.'}) %}
    {% endfor %}
    {% for name, loss in casemix.optional_inputs()[table].items() %}
        {% do absent.update({'absent_' ~ name: 'There is no ' ~ (table ~ ' table' if name == 'table' else name ~ ' column') ~ ', so ' ~ loss ~ '.'}) %}
    {% endfor %}
    {{ return({'error': unreadable, 'warning': placeholders, 'info': absent}) }}
{% endmacro %}


{% macro _code_problems(table) %}
    {{ return({
        'error': {
            'unknown_code_system': 'code_system is not one of ' ~ casemix.code_shapes()[table] | join(', ')
                ~ ', so the scores are null. Correct it, or map it in casemix_values.',
            'code_does_not_fit_system': 'The code does not fit its code system, so the scores are null. Correct the code, such as a range or a misplaced dot, or code_system if ICD-9 and ICD-10 are mixed up.',
            'code_too_short': 'The ICD-9 code has lost its leading zeros, so the scores are null. Export the codes again as text.',
        },
        'info': {'missing_code': 'The row has no code, or a filler such as 0000, and is ignored.'},
    }) }}
{% endmacro %}


{% macro _link_problems(table) %}
    {{ return({
        'error': {
            'identifier_differs': 'An identifier matches a stay but for its case, leading zeros or a final .0, so the stay is scored without these rows. Export identifiers as text, alike in every table.',
            'identifiers_do_not_match': 'Most rows belong to no stay, and these stays have none. Write the identifiers alike in every table, and extract the same period.',
        },
        'warning': {'orphan_rows': 'The rows belong to no stay, and are ignored. That is harmless if this extract is wider than encounters.'},
    }) }}
{% endmacro %}
