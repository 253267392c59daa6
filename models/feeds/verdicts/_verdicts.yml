version: 2

anchors:
  - &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: casemix__feed_checks
    description: >
      One row per active model of stays, facility, period and measure, among deaths and among survivors. A longer period
      leaves out the months that a shorter one has settled as faulty. A row may be of one patient.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - &model_name {name: model_name, data_type: string, description: The model that depends on the measure.}
      - &facility_id {name: facility_id, data_type: string, description: The facility. Stays that name none share null.}
      - {name: period_grain, data_type: string, description: "month, quarter, year or all."}
      - name: period_start
        data_type: date
        description: The first day of the period of discharge, or else of admission; null for all, and for undated stays.
      - {name: measure, data_type: string, description: What is measured. The seed casemix_feed_rules describes each.}
      - name: among
        data_type: string
        description: deaths in hospital; survivors, with unknown outcomes; or all, for the measures of deaths that stop.
      - {name: encounters, data_type: bigint, description: The stays that it is of.}
      - {name: value, data_type: *double, description: "Its value, with survivors weighted by their crude risk."}
      - {name: expected, data_type: *double, description: The value that a sound feed would give.}
      - name: compared_with
        data_type: string
        description: "Where that comes from: peers, own_months, fitted_stays, or sound_feed, which always gives 1."
      - {name: impact, data_type: *double, description: "How far an unusual value could move the ratio, as a share."}
      - name: verdict
        data_type: string
        description: ok; unusual, which is harmless; or fault, which withholds the period.
      - {name: cause, data_type: string, description: "For a fault, the ratio_status that it gives."}

  - name: casemix__feed_faults
    description: One row per model, facility and cause of a broken feed. Small counts are not suppressed.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - *model_name
      - *facility_id
      - {name: cause, data_type: string, description: The ratio_status that it gives.}
      - {name: first_month, data_type: date, description: The first month that it withholds.}
      - {name: last_month, data_type: date, description: The last. Months between the two may be sound.}
      - {name: encounters, data_type: bigint, description: The stays of the withheld months.}
      - {name: deaths, data_type: bigint, description: The deaths that are recorded among them.}
      - {name: expected, data_type: *double, description: "The sum of their risks, which a fault in labs or codes distorts."}
      - {name: main_measure, data_type: string, description: The measure of casemix__feed_checks that shows it most.}
      - {name: description, data_type: string, description: The fault in plain words.}
      - {name: fix, data_type: string, description: What to do.}

  - name: int_casemix__model_measures
    description: int_casemix__input_measures, once for each model that depends on a measure, and the model's own.
    config: &patient_level
      tags: [casemix_patient_level]

  - name: int_casemix__feed_verdicts
    description: casemix__feed_checks, with keys that are never null, levels as logs, and which way a fault moves a ratio.
    config: *patient_level

  - name: int_casemix__withheld_stays
    description: One row per model and stay in a withheld month.
    config: *patient_level
    columns:
      - *model_name
      - {name: encounter_id, description: The stay.}
      - {name: month_start, description: "The month that is withheld, or null for undated stays."}
      - {name: cause, description: Why.}
      - {name: months_of_cause, description: How many of the facility's months have that cause.}
      - {name: lowers_ratio, description: Whether every fault in that month could only lower the ratio.}

  - name: int_casemix__feed_gate
    description: Logs the broken feeds, and fails if casemix_fail_on names one.
    config:
      tags: [casemix_aggregate]
    columns:
      - {name: is_passed, description: Always true.}

  - name: int_casemix__unfollowed_transfers
    description: One row per model of episodes and first stay whose outcome was lost in a transfer.
