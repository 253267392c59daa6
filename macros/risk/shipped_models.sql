{# The shipped specs, in the language of the var casemix_models. docs/own-models.md describes it. #}
{% macro shipped_models() %}
{% set specs %}
kp_inpatient:
  description: Death in hospital among adults, by the Kaiser Permanente method as Roberts and others (2023) updated it.
  needs: [encounters.age_years]
  exclude:
    missing_age_years: age_years is null
    under_18: age_years < 18
  outcome: died_in_hospital
  min_events: 100
  strata: diagnosis_group
  terms: {{ casemix._kp_terms('laps', 'charlson_index') }}

pooled_inpatient:
  extends: kp_inpatient
  description: Death in hospital among adults, in one model that shares strength between diagnoses.
  strata: null
  add_terms:
    - number: [elixhauser_{{ casemix.conditions().elixhauser.names | join(', elixhauser_') }}]
      shrink: true
    - category: [body_system, diagnosis_group, principal_category, principal_code]
      shrink: true
    - number: &slopes [age_years, is_emergent, is_surgical, charlson_index, laps]
      by: diagnosis_group
      shrink: true
    - number: *slopes
      by: body_system
      shrink: true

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
    terms: {{ casemix._kp_terms('laps_index_day', 'elixhauser_van_walraven') }}
  terms: [pimr]

pimr_local:
  extends: kp_pimr
  description: A procedure index derived from your own codes, as van Walraven and others (2011) derived PIMR.
  needs: [encounters.age_years, procedures]
  holdout: 0.5
  terms:
    - flags: index_procedures
  selection:
    method: stepwise
    min_rows_per_month: 1
    screen: adjusted
    screen_p: 0.5
    events_per_candidate: 10
    enter: 0.05
    points: true
  warn_without:
    procedures.performed_at: Procedures have no dates, so all of them count, and rescue procedures leak the outcome.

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
    - flags: diagnoses
      without: infarction_excluded
    - flags: prior_diagnoses
  selection: {method: information_gain, min_gain: 0.01, bins: 10}
  scale: true
  imputation: chained
  validation: k_fold
  warn_without:
    diagnoses.present_on_admission: The data cannot tell which diagnoses arose in hospital, so complications may be among the terms.

cpm_30d:
  description: Death within 30 days of surgery, at six steps of the surgical course (the cumulative perioperative model).
  grain: surgery
  needs: [surgeries, encounters.age_years]
  exclude:
    missing_age_years: age_years is null
    under_18: age_years < 18
    not_abdominal_surgery: not is_eligible
    already_dead: died_on < surgery_date
  outcome: {death_within_days: 30, of: started_at}
  holdout: 0.3333
  compare_hospitals: false
  selection: forward_c
  imputation: mean
  steps:
    - terms: [sex, race, age_years, bmi_group, charlson_deyo]
      imputation: null
    - terms: [start_location, category: is_emergency, asa_class]
      exclude:
        step_not_reached: start_location is null and is_emergency is null and asa_class is null
    - terms: [{{ casemix.abdominal_procedures() | join(', ') }}]
      exclude: &after_surgery
        already_dead: died_in_hospital and discharged_at between started_at and ended_at
        step_not_reached: not has_ended
    - terms: [apgar_group]
      exclude: *after_surgery
    - terms: [category: extended_pacu, destination]
      exclude:
        <<: *after_surgery
        step_not_reached: extended_pacu is null and destination is null
    - terms: [day6_location]
      exclude:
        already_dead: days_to_death <= 6
        step_not_reached: day6_location is null
  benchmarks:
    charlson_deyo: charlson_deyo
    charlson_index: charlson_index
    charlson_quan: charlson_quan
    elixhauser_count: elixhauser_count
    elixhauser_van_walraven: elixhauser_van_walraven
    asa_class: asa_class
    pospom: pospom
    s_mpm: s_mpm
    surgical_apgar: -surgical_apgar

cpm_90d:
  extends: cpm_30d
  description: Death within 90 days of surgery, at six steps of the surgical course (the cumulative perioperative model).
  outcome: {death_within_days: 90, of: started_at}
{% endset %}
{{ return(fromyaml(specs)) }}
{% endmacro %}


{% macro _kp_terms(labs, comorbidity) -%}
    [
        spline: age_squared,
        category: [sex, admission_type, service],
        number: [{{ labs }}, {{ comorbidity }}],
        product: [age_squared, {{ labs }}],
        product: [age_squared, {{ comorbidity }}],
        product: [{{ labs }}, {{ comorbidity }}],
    ]
{%- endmacro %}
