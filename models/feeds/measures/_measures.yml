version: 2

# A column or a config is described where it first appears (&), and referred to after that (*).
models:
  - name: int_casemix__feed_stays
    description: One row for each stay, with its place and weight in the feed checks.
    config: &patient_level
      tags: [casemix_patient_level]
    columns:
      - {name: encounter_id, description: The stay.}
      - &facility_id {name: facility_id, description: "The facility, or empty."}
      - {name: feed_date, description: "The day of discharge, or else of admission, or else 1900-01-01."}
      - &month_start {name: month_start, description: The first day of the month of feed_date.}
      - &among {name: among, description: "deaths, or survivors, which takes in unknown outcomes."}
      - &case_mix {name: case_mix, description: "The body system, service and urgency."}
      - {name: has_ended, description: False for an open stay.}
      - {name: crude_risk, description: "Its risk of death in hospital, from its group, urgency and age."}
      - {name: weight, description: "1 for a death, and otherwise the crude risk."}

  - name: int_casemix__feed_rules
    description: One row for each measure, from the seed casemix_feed_rules.
    config:
      tags: [casemix_aggregate]
    columns:
      - &measure {name: measure, description: What is measured.}
      - {name: needs, description: The input that a model must depend on for it to apply.}
      - {name: scale, description: As in the seed.}
      - {name: cause, description: As in the seed.}
      - {name: baseline, description: As in the seed.}
      - {name: typical, description: "For a level, the log of the test's typical result."}
      - {name: evidence_needed, description: The seed's evidence.}
      - {name: description, description: As in the seed.}
      - {name: own_tolerance, description: "As in the seed, or null."}
      - {name: peer_tolerance, description: As in the seed.}

  - name: int_casemix__record_measures
    description: The sums of each measure of the stays and their diagnoses. A row may be of one patient.
    config: *patient_level
    columns: &sums
      - *facility_id
      - *month_start
      - *among
      - *case_mix
      - *measure
      - &stays {name: stays, description: The stays that it applies to.}
      - &weight {name: weight, description: The sum of their weights.}
      - &squares {name: squares, description: The sum of the squares of those.}
      - &total {name: total, description: The sum of weight times value.}
      - &effect {name: effect, description: "Weight, times how far the ratio could move if the value fell by 1."}

  - name: int_casemix__lab_measures
    description: The same for each lab test.
    config: *patient_level
    columns: *sums

  - name: int_casemix__volume_measures
    description: The same for the number of survivors.
    config: *patient_level
    columns: *sums

  - name: int_casemix__facility_id_measures
    description: The same for stays that have lost their facility. It is empty unless they are lopsided.
    config: *patient_level
    columns: *sums

  - name: int_casemix__input_measures
    description: All those sums, by facility and month, beside the peers'.
    config: *patient_level
    columns:
      - *facility_id
      - *month_start
      - *among
      - *measure
      - *stays
      - *weight
      - *squares
      - *total
      - *effect
      - {name: peer_total, description: The total that the other facilities would give on these stays.}
      - {name: peer_trials, description: How many equal stays that rests on; null without peers.}

  - name: int_casemix__facility_months
    description: One row for each facility and month, from its first discharge to the last of the data.
    config: *patient_level
    columns:
      - *facility_id
      - {name: month_start, description: The first day of the month of discharge.}
      - {name: days, description: Its length.}
      - {name: stays, description: The stays that ended in it.}
      - {name: deaths, description: The deaths among them.}
      - {name: expected, description: The sum of their crude risks.}
      - {name: usual_stays, description: The facility's usual number in the year before and after.}

  - name: int_casemix__short_periods
    description: The periods that hold a month with far fewer stays than usual.
    config:
      tags: [casemix_aggregate]
    columns:
      - {name: facility_id, description: "The facility, or empty for the network."}
      - {name: period_grain, description: "year, quarter or month."}
      - {name: period_start, description: The period's first day.}
