version: 2

anchors:
  - &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"
  - &timestamp "{{ {'bigquery': 'datetime', 'snowflake': 'timestamp_ntz', 'spark': 'timestamp_ntz'}.get(target.type, 'timestamp') }}"

models:
  - name: casemix__encounter_scores
    description: One row per stay, with every score. Null means unknown, and 0 means none.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: diagnosis_group
        data_type: string
        description: >
          The CCSR category of the principal diagnosis (CCS for ICD-9).
      - name: charlson_index
        data_type: integer
        description: >
          The Charlson index: Quan's codes, the weights of 1987, no age points.
      - {name: charlson_quan, data_type: integer, description: The Charlson index with Quan's weights of 2011.}
      - {name: charlson_deyo, data_type: integer, description: "As charlson_index, with Deyo's list for ICD-9 codes."}
      - name: charlson_age_points
        data_type: integer
        description: >
          Charlson's points for age: 1 at 50, up to 4 at 80.
      - name: elixhauser_van_walraven
        data_type: integer
        description: >
          The Elixhauser score with van Walraven's weights. It may be negative.
      - name: elixhauser_swiss
        data_type: integer
        description: >
          The Elixhauser score with the Swiss weights. It may be negative.
      - {name: elixhauser_count, data_type: integer, description: The number of Elixhauser conditions.}
      - name: laps
        data_type: integer
        description: >
          The laboratory-based acute physiology score. Null where the labs are missing, or a result cannot be used.
      - name: pimr
        data_type: integer
        description: >
          The published PIMR points. 0 with no procedure; null if the procedures are not in CCI.

  - name: casemix__diagnosis_groups
    description: >
      One row per stay: its principal diagnosis and that diagnosis's group.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: principal_code_system, data_type: string, description: The code system of the principal diagnosis.}
      - name: principal_code
        data_type: string
        description: >
          The principal diagnosis, in upper case and without dots.
      - name: diagnosis_group
        data_type: string
        description: >
          The CCSR category of the principal diagnosis (CCS for ICD-9).
      - {name: diagnosis_group_name, data_type: string, description: The name of the group.}
      - {name: body_system, data_type: string, description: "The group's body system, as CCSR's three letters."}
      - name: match_type
        data_type: string
        description: >
          How the code got its group: exact, prefix, model-labelled, imported or local.

  - name: casemix__laps
    description: >
      One row per stay: LAPS, and the most points of each test in the stay's lab window. An unmeasured test has 0.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: "{{ (not var('casemix_point_bands', none)) | as_bool }}"}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: laps
        data_type: integer
        description: >
          The laboratory-based acute physiology score. Null where the labs are missing, or a result cannot be used.
      - {name: sodium_points, data_type: integer, description: The points of sodium.}
      - {name: urea_points, data_type: integer, description: The points of urea.}
      - {name: creatinine_points, data_type: integer, description: The points of creatinine.}
      - {name: albumin_points, data_type: integer, description: The points of albumin.}
      - {name: hematocrit_points, data_type: integer, description: The points of hematocrit.}
      - {name: wbc_points, data_type: integer, description: The points of the white cell count.}
      - {name: arterial_ph_points, data_type: integer, description: The points of arterial pH.}
      - {name: arterial_pco2_points, data_type: integer, description: The points of arterial pCO2.}
      - {name: arterial_po2_points, data_type: integer, description: The points of arterial pO2.}
      - {name: glucose_points, data_type: integer, description: The points of glucose.}
      - {name: bilirubin_points, data_type: integer, description: The points of bilirubin.}
      - {name: urea_creatinine_ratio_points, data_type: integer, description: The points of the ratio.}
      - name: urea_creatinine_ratio
        data_type: *double
        description: >
          Highest urea over lowest creatinine: in mg/dL if all of them were, else in mmol/L over umol/L.
          Where a result such as <5 leaves it open, the bound that gives its points.
      - name: result_count
        data_type: integer
        description: The LAPS results in the window. Null without labs, or without a window.

  - name: casemix__pimr
    description: >
      One row per stay: its Procedural Index for Mortality Risk. casemix__score_evidence has the parts.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: pimr
        data_type: integer
        description: >
          The published PIMR points. 0 with no procedure; null if the procedures are not in CCI.

  - name: casemix__index_scores
    description: One row per stay and index, shipped or your own. It is a view.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: score_name, data_type: string, description: "The index, such as charlson_index."}
      - {name: value, data_type: *double, description: "Its points. Null where the codes are missing, or one cannot be read."}

  - name: casemix__code_set_scores
    description: >
      One row per stay, with a column for each of your own code sets (casemix_code_sets): its weights, summed or
      maximised.
    config:
      tags: [casemix_patient_level]
    columns:
      - {name: encounter_id, description: The stay.}

  - name: casemix__surgery_scores
    description: >
      One row per operation: surgical Apgar, S-MPM and POSPOM. A score with a missing part is null.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: surgery_id, data_type: string, description: The operation.}
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: surgical_apgar, data_type: integer, description: "The surgical Apgar score, from 0 (worst) to 10."}
      - name: s_mpm
        data_type: integer
        description: >
          The Surgical Mortality Probability Model, from 0 to 9, with model-labelled procedure classes.
      - name: pospom
        data_type: integer
        description: >
          POSPOM points, with model-labelled codes and procedure classes.
      - {name: blood_loss_points, data_type: integer, description: The Apgar points of the blood loss.}
      - {name: mean_pressure_points, data_type: integer, description: The Apgar points of the lowest mean pressure.}
      - {name: heart_rate_points, data_type: integer, description: The Apgar points of the lowest heart rate.}
      - name: lowest_mean_pressure
        data_type: *double
        description: >
          In mmHg, during the operation and without artefacts.
      - name: lowest_heart_rate
        data_type: *double
        description: >
          Per minute, during the operation and without artefacts.
      - name: charlson_index
        data_type: integer
        description: As the stay's, but a cancer counts even as the principal diagnosis.
      - {name: charlson_quan, data_type: integer, description: "The same, with Quan's weights."}
      - {name: charlson_deyo, data_type: integer, description: "The same, with Deyo's codes."}

  - name: casemix__score_evidence
    description: >
      One row per stay, score and part: the code or lab result behind it. A score's points add up to the score. It is a
      view, so filter it by encounter_id.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: score
        data_type: string
        description: >
          The score, such as charlson_index or laps, or one of your own code sets.
      - {name: part, data_type: string, description: "The condition, test, procedure or diagnosis group."}
      - name: points
        data_type: *double
        description: >
          What the part adds to the score. Null for a diagnosis group, and for a result that cannot be scored.
      - {name: code_system, data_type: string, description: The system of the code.}
      - name: code
        data_type: string
        description: >
          A code that gives the part: the stay's own before an earlier stay's, and a published one before a local one.
      - {name: comparator, data_type: string, description: The sign of a result such as <120.}
      - {name: result_value, data_type: *double, description: The lab result with the most points.}
      - {name: result_unit, data_type: string, description: "Its unit, as given."}
      - {name: collected_at, data_type: *timestamp, description: When it was collected.}
      - name: source_encounter_id
        data_type: string
        description: >
          The stay that the evidence came from, which under a lookback may be an earlier one.
      - {name: source, data_type: string, description: Where the mapping comes from. Your own rows are local.}

  - name: casemix__pediatric_uncovered_codes
    description: >
      Diagnoses that no pediatric group covers, among children who died within a year of an index discharge. The most
      frequent are candidates for a group of your own.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: code_system, data_type: string, description: The system of the code.}
      - {name: code, data_type: string, description: "The code, in upper case and without dots."}
      - {name: deaths, data_type: integer, description: The children with this code who died. Counts may be small.}
