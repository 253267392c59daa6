version: 2

anchors:
  # On Redshift a string holds 256 bytes.
  - &prose "{{ 'varchar(65535)' if target.type == 'redshift' else 'string' }}"
  - &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: casemix__models
    description: >
      One row per model: its version in use, or why it is not active.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - {name: is_active, data_type: boolean, description: Whether its risks are built.}
      - name: status
        data_type: string
        description: >
          active, not_fitted, disabled, or stale: fitted on other settings, inputs or maps.
      - {name: reason, data_type: *prose, description: "Why it is not active, or that its spec is gone, and what to do."}
      - {name: description, data_type: *prose, description: What it predicts.}
      - {name: grain, data_type: string, description: stay or surgery.}
      - {name: outcome, data_type: string, description: Its outcome.}
      - {name: compare_hospitals, data_type: boolean, description: Whether hospitals are compared by it.}
      - name: reference_rate
        data_type: *double
        description: >
          The rate of the outcome among the rows that it was fitted or recalibrated on. Null if that would give away a
          count under 5.
      - {name: by_episode, data_type: boolean, description: Whether an episode's outcome goes to its first stay.}
      - name: fitted_facilities
        data_type: integer
        description: How many facilities it was fitted or recalibrated on. Null if the stored model does not say.
      - {name: first_fitted_month, data_type: date, description: The first month of those rows.}
      - {name: last_fitted_month, data_type: date, description: The last.}

  - name: casemix__mortality_risk
    description: >
      One row per stay and active model. To compare observed with expected, use casemix__mortality_monthly, which
      leaves out the stays of broken feeds.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - {name: stratum, data_type: string, description: Which of the model's fits scored the stay.}
      - name: predicted_risk
        data_type: *double
        description: >
          The probability of the outcome. Null unless the status is scored.
      - {name: observed, data_type: integer, description: "1, 0, or null while the outcome is unknown."}
      - {name: status, data_type: string, description: "scored, or the reason why not."}
      - name: points
        data_type: integer
        description: >
          The stay's total, under a model that derives points, such as pimr_local.
      - {name: facility_id, data_type: string, description: The hospital.}
      - name: diagnosis_group
        data_type: string
        description: >
          The CCSR category of the principal diagnosis (CCS for ICD-9).
      - {name: discharge_date, data_type: date, description: The day of discharge.}
      - name: has_event
        data_type: boolean
        description: Whether the outcome happened, even where observed is null because follow-up ends too soon.

  - name: casemix__surgery_risk
    description: One row per operation, active model and step of the surgical course.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: surgery_id, data_type: string, description: The operation.}
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - name: step
        data_type: integer
        description: >
          1 scheduled, 2 morning of surgery, 3 procedures complete, 4 anaesthesia complete, 5 after recovery, 6 sixth
          day.
      - name: predicted_risk
        data_type: *double
        description: >
          The probability of the outcome. Null unless the status is scored.
      - {name: observed, data_type: integer, description: "1, 0, or null while the outcome is unknown."}
      - {name: status, data_type: string, description: "scored, or the reason why not."}
      - {name: facility_id, data_type: string, description: The hospital.}
      - {name: surgery_date, data_type: date, description: The day on which the operation started.}

  - name: casemix__latest_surgery_risk
    description: >
      One row per operation and model: its risk at the latest step that it has reached, and how that moved.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: surgery_id, data_type: string, description: The operation.}
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - {name: step, data_type: integer, description: The latest step with a risk.}
      - {name: predicted_risk, data_type: *double, description: The risk at that step.}
      - {name: previous_risk, data_type: *double, description: The risk at the step before.}
      - {name: risk_change, data_type: *double, description: predicted_risk less previous_risk.}
      - {name: observed, data_type: integer, description: "1, 0, or null while the outcome is unknown."}

  - name: casemix__risk_contributions
    description: >
      One row per scored stay or operation, model, step and term. The contributions add up to the log odds of the risk.
      It is a view, so filter it by encounter_id.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: surgery_id, data_type: string, description: "The operation, under a model of surgeries."}
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - name: step
        data_type: integer
        description: >
          1, except that a base risk is 0 and a model of surgeries has steps 1 to 6.
      - {name: term, data_type: string, description: "The term, as in casemix__coefficients."}
      - {name: contribution, data_type: *double, description: The term's share of the log odds.}

  - name: casemix__coefficients
    description: >
      One row per active model, step, stratum and term. A term adds estimate * (value - center) / scale to the log odds.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - name: step
        data_type: integer
        description: >
          1, except that a base risk is 0 and a model of surgeries has steps 1 to 6.
      - {name: stratum, data_type: string, description: "A diagnosis group, a pool of small ones, or all."}
      - {name: term, data_type: string, description: "The variable, with its level if it has one, such as sex=male."}
      - {name: variable, data_type: string, description: The term without its level.}
      - {name: level, data_type: string, description: "The level, item or group. The empty text is the missing level."}
      - {name: estimate, data_type: *double, description: In log odds. A reference level has 0.}
      - name: std_error
        data_type: *double
        description: >
          Null for a reference level and for shrunken or recalibrated estimates.
      - {name: lower_bound, data_type: *double, description: The lower end of a 95% bootstrap interval.}
      - {name: upper_bound, data_type: *double, description: The upper end of that interval.}
      - {name: degrees_of_freedom, data_type: *double, description: "Barnard and Rubin's, after multiple imputation."}
      - {name: points, data_type: integer, description: "Sullivan's points, under a model that derives them."}
      - {name: center, data_type: *double, description: Taken from the value before it is scaled.}
      - {name: scale, data_type: *double, description: Divides the value.}
      - {name: fill, data_type: *double, description: "Stands in for a missing value, under a model that imputes."}

  - name: casemix__model_metrics
    description: One row per model in use, validation method, step, subgroup and metric.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - {name: method, data_type: string, description: "apparent, bootstrap, by_facility, k_fold, split or temporal."}
      - name: step
        data_type: integer
        description: >
          1, except that a base risk is 0 and a model of surgeries has steps 1 to 6.
      - name: subgroup
        data_type: string
        description: >
          overall, or a facility, stratum, decile, risk band, point of the calibration curve or other score.
      - {name: metric, data_type: string, description: Such as c_statistic or calibration_slope.}
      - {name: value, data_type: *double, description: The estimate.}
      - {name: lower_bound, data_type: *double, description: "The lower end of its 95% interval, if it has one."}
      - {name: upper_bound, data_type: *double, description: The upper end of that interval.}

  - name: casemix__model_notes
    description: >
      What the fit of each model in use had to say: its choices, and its warnings.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - {name: model_name, data_type: string, description: The model.}
      - {name: model_version, data_type: string, description: A hash of everything that the model stores.}
      - {name: kind, data_type: string, description: note or warning.}
      - {name: note, data_type: *prose, description: A sentence.}

  - name: stg_casemix__fitted_models
    description: The fitted seed, decoded and typed.

  - name: int_casemix__coefficients
    description: The stored numbers of each active model, a row for each term.

  - name: int_casemix__stale_gate
    description: Fails the build when a fitted model no longer matches the settings, inputs or maps.
