# The Kaiser Permanente method. docs/own-models.md describes the keys.
kp_inpatient:
  description: Death in hospital among adults, by the Kaiser Permanente method as Roberts and others (2023) updated it.
  needs: [encounters.age_years]
  exclude:
    missing_age_years: age_years is null
    under_18: age_years < 18
  outcome: died_in_hospital
  min_events: 100
  strata: diagnosis_group
  terms:
    - spline: age_squared
    - category: [sex, admission_type, service]
    - number: [laps, charlson_index]
    - product: [age_squared, laps]
    - product: [age_squared, charlson_index]
    - product: [laps, charlson_index]
