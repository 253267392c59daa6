version: 2

models:
  - name: casemix__data_quality
    description: >
      One row for each input table and problem found in it. docs/data-quality.md lists the problems.
    config:
      tags: casemix_aggregate
      contract: {enforced: true}
    data_tests:
      - unique:
          name: casemix_lists_each_problem_once
          arguments: {column_name: "(source_table || '.' || problem)"}
    columns:
      - name: source_table
        description: &source_table The input table.
        data_type: &text "{{ {'postgres': 'text', 'redshift': 'varchar(1000)'}.get(target.type, 'string') }}"
      - name: problem
        description: &problem The problem's name, which does not change between versions.
        data_type: *text
      - name: severity
        description: &severity >
          error (a bad value makes a score or outcome null or unsafe), warning (something is missing or odd) or info.
        data_type: *text
        data_tests:
          - accepted_values:
              name: casemix_severities_are_known
              arguments: {values: [error, warning, info]}
      - name: row_count
        description: Rows with the problem. Where a stay lacks something, the stay counts as one. 0 for an absent input.
        data_type: bigint
      - name: stay_count
        description: Distinct stays with the problem. 0 if it is not traced to stays.
        data_type: bigint
      - name: description
        description: The cause and the fix, with up to three of the tests, units, code systems, facilities or months concerned.
        data_type: *text

  - name: casemix__data_quality_rows
    description: What is behind each count of casemix__data_quality. Its row_count sums to that count.
    config: &patient_level
      tags: casemix_patient_level
    columns:
      - &source_table_column {name: source_table, description: *source_table}
      - &problem_column {name: problem, description: *problem}
      - &severity_column {name: severity, description: *severity}
      - &stay {name: encounter_id, description: "The stay. Null for orphan rows and for tests as a whole."}
      - &detail {name: detail, description: "The test, unit, code system, facility or month."}
      - &value {name: value, description: "The code, lab result or surgery_id, or the identifier of an orphan."}
      - &row_count {name: row_count, description: The input rows that this row stands for.}

  - name: int_casemix__stay_findings
    description: What is missing from a row of encounters, or contradicts the rest of it.
    config: *patient_level
    columns: &findings [*source_table_column, *problem_column, *stay, *detail, *value, *row_count]

  - name: int_casemix__row_findings
    description: Rows with an unreadable value, a placeholder, or a bad code or time.
    config: *patient_level
    columns: *findings

  - name: int_casemix__link_findings
    description: Rows whose identifiers match no stay, and the stays that they were meant for.
    config: *patient_level
    columns: *findings

  - name: int_casemix__coding_findings
    description: Problems of a stay's diagnoses or procedures taken together.
    config: *patient_level
    columns: *findings

  - name: int_casemix__lab_findings
    description: Results that LAPS cannot use, tests that are unknown or never seen, and stays without results.
    config: *patient_level
    columns: *findings

  - name: int_casemix__gap_findings
    description: The stays of each facility or month whose labs or diagnoses have gone missing.
    config: *patient_level
    columns: *findings

  - name: int_casemix__problems
    description: The seed casemix_problems, with one row for each table and problem.
    config: &aggregate
      tags: casemix_aggregate
    columns:
      - *source_table_column
      - *problem_column
      - *severity_column
      - {name: description, description: The cause and the fix.}
      - {name: unreadable_column, description: What follows unreadable_ in the problem's name.}
      - {name: placeholder_column, description: What follows placeholder_ in the problem's name.}

  - name: int_casemix__checked_codes
    description: One row for each spelling of a diagnosis or procedure code.
    config: *patient_level
    columns:
      - *source_table_column
      - {name: code_system, description: The code system as it was given.}
      - {name: code, description: The code as it was given.}
      - {name: code_number, description: A number that the spellings of one code share.}
      - {name: known_system, description: "The cleaned code system, if casemix knows it."}
      - {name: problem, description: "What is wrong with the code, if anything."}

  - name: int_casemix__tallies
    description: The rows of every table but encounters, counted by identifier and problem.
    config: *patient_level
    columns:
      - *source_table_column
      - {name: key_name, description: "encounter_id, or patient_id for labs without one."}
      - {name: key_value, description: That identifier.}
      - {name: problem, description: "What is wrong with these rows, if anything."}
      - {name: detail, description: The code system of a code with a problem.}
      - {name: value, description: "That code, or the surgery_id."}
      - {name: unreadable_columns, description: The columns that could not be read.}
      - *row_count
      - {name: principal_count, description: Rows with a code that are marked principal.}
      - {name: secondary_count, description: "The other rows with a code, less diagnoses marked N or U."}
      - {name: marked_count, description: Those secondary diagnoses that have a present_on_admission.}
      - {name: markable_count, description: The rows with a code that are not principal.}
      - {name: first_principal, description: The lowest code_number of a principal row.}
      - {name: last_principal, description: The highest code_number of a principal row.}

  - name: int_casemix__stay_contents
    description: One row for each stay, with what the other tables hold for it.
    config: *patient_level
    columns:
      - {name: encounter_id, description: The stay.}
      - {name: facility_id, description: "Its facility, or empty."}
      - {name: month, description: "The month of admission or else discharge, as 2024-03, or empty."}
      - {name: admission_type, description: "Its admission type, or empty."}
      - {name: has_diagnoses, description: Whether it has a diagnosis with a code.}
      - {name: has_procedures, description: Whether it has a procedure with a code.}
      - {name: has_labs, description: "Whether it, or its patient, has a result of any test and time."}
      - {name: has_surgeries, description: Whether it has an operation.}
      - {name: has_vitals, description: Whether an operation of it has a reading.}
      - {name: has_principal, description: Whether a diagnosis is marked principal.}
      - {name: has_several_principals, description: Whether different codes are.}
      - {name: has_secondaries, description: Whether it has a secondary diagnosis that is not marked N or U.}
      - {name: secondaries, description: How many it has.}
      - {name: share_marked, description: The share of its secondary diagnoses that have a present_on_admission.}
      - {name: could_have_laps, description: "Whether it has a lab window, and there are labs."}
      - {name: has_laps_results, description: Whether a result of a LAPS test is in that window.}

  - name: int_casemix__unexplained_nulls
    description: Stays with a null Charlson index, diagnosis group or LAPS and no error or warning. It should be empty.
    config: *patient_level
    columns:
      - {name: encounter_id, description: The stay.}

  - name: int_casemix__quality_gate
    description: >
      Builds only if few enough stays have an error (casemix_max_unreadable_share) and the data have no problem that
      casemix_fail_on names. Every risk is downstream of it.
    config: *aggregate
    columns:
      - {name: is_passed, description: Always true.}

  - name: int_casemix__inputs
    description: >
      Builds only if the inputs have a sound structure. Records which are present, and the settings of the scores.
    config: *aggregate
    columns:
      - {name: kind, description: input or setting.}
      - {name: name, description: "A table, table.column or setting."}
      - {name: value, description: "present or absent, or the setting's value."}
