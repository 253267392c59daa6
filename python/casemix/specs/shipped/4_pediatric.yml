# Tai and others (2006). casemix__pediatric_uncovered_codes is of the same children.
pediatric_1y:
  description: Death within a year of a child's discharge, from model-labelled diagnosis groups (after Tai and others, 2006).
  needs: [encounters.age_years, diagnoses]
  exclude:
    missing_age_years: age_years is null
    outside_ages_1_to_14: age_years < 1 or age_years >= 15
    not_index_discharge: not is_index_discharge
    died_in_stay: died_in_hospital
  outcome: {death_within_days: 365, of: discharged_at}
  terms:
    - flags: pediatric
  selection: {method: stepwise, screen: chi_squared, screen_p: 0.2, min_events: 15, enter: 0.2, drop_negative: true}
  bootstrap_intervals: 150
  counts:
    have under two years of history: has_short_history
  warn_without:
    encounters.patient_id: There is no patient_id, so every discharge is taken as a first one.
