# Kruzik and others (2012).
ami_30d:
  description: Death within 30 days of admission for acute myocardial infarction (after Kruzik and others, 2012).
  needs: [diagnoses.is_principal]
  exclude:
    not_infarction: infarct_site is null
    transferred_out: transferred_out
    missing_age_years: age_years is null
  outcome: {death_within_days: 30, of: admitted_at}
  terms:
    - age_years
    - category: [sex, infarct_site]
    - values: first_labs
      within_hours: 24
    - flags: diagnoses
      without: infarction_excluded
    - flags: prior_diagnoses
      within_days: 365
  selection: {method: information_gain, min_gain: 0.01, bins: 10}
  scale: true
  imputation: chained
  validation: k_fold
  warn_without:
    diagnoses.present_on_admission: The data cannot tell which diagnoses arose in hospital, so complications may be among the terms.
