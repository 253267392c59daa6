# The Procedural Index for Mortality Risk: van Walraven and others (2011).
kp_pimr:
  description: Death in hospital from the KP risk on the index day and the published PIMR points (van Walraven and others, 2011).
  needs: [encounters.age_years, procedures in CCI, encounters.admission_type]
  exclude:
    missing_age_years: age_years is null
    aged_15_or_under: age_years < 16
    delivery: is_delivery
    transfer: transferred_in or transferred_out
  outcome: died_in_hospital
  min_events: 100
  compare_hospitals: false
  base:
    strata: diagnosis_group
    terms:
      - spline: age_squared
      - category: [sex, admission_type, service]
      - number: [laps_index_day, elixhauser_van_walraven]
      - product: [age_squared, laps_index_day]
      - product: [age_squared, elixhauser_van_walraven]
      - product: [laps_index_day, elixhauser_van_walraven]
  terms: [pimr]

pimr_local:
  extends: kp_pimr
  description: A procedure index derived from your own codes, as van Walraven and others (2011) derived PIMR.
  needs: [encounters.age_years, procedures]
  holdout: 0.5
  terms:
    - flags: index_procedures
      # The paper cuts CCI to its rubric. Four characters of ICD-10-PCS say as much: the operation and the body part.
      characters: {cci: 5, icd10pcs: 4}
      # A procedure must be done once a month, whatever its urgency: "cci:1HZ30 emergent" counts as "cci:1HZ30".
      variants_after: " "
  selection:
    method: stepwise
    min_rows_per_month: 1
    screen: adjusted
    screen_p: 0.5
    events_per_candidate: 10
    enter: 0.05
    points: true
    min_events_for_points: 5
  warn_without:
    procedures.performed_at: Procedures have no dates, so all of them count, and rescue procedures leak the outcome.
