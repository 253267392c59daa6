# The cumulative perioperative model.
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
    - terms: [
        nephrectomy, colectomy, hysterectomy, hepatectomy, cystectomy, pancreatectomy, enterectomy, oophorectomy,
        splenectomy, jejunostomy, enterostomy, adrenalectomy, gastrectomy, pelvic_exenteration, enteroenterostomy,
      ]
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
