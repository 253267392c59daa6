# Our own models, which start from the terms of kp_inpatient.
pooled_inpatient:
  extends: kp_inpatient
  description: Death in hospital among adults, followed through transfers, in one model that shares strength between diagnoses.
  episodes: true
  without_complications: true
  hospital_effects: true
  strata: null
  add_terms:
    - number: [
        elixhauser_heart_failure, elixhauser_arrhythmia, elixhauser_valvular_disease,
        elixhauser_pulmonary_circulation_disorder, elixhauser_peripheral_vascular_disease,
        elixhauser_uncomplicated_hypertension, elixhauser_complicated_hypertension, elixhauser_paralysis,
        elixhauser_other_neurological_disorder, elixhauser_chronic_pulmonary_disease,
        elixhauser_uncomplicated_diabetes, elixhauser_complicated_diabetes, elixhauser_hypothyroidism,
        elixhauser_renal_failure, elixhauser_liver_disease, elixhauser_peptic_ulcer, elixhauser_aids,
        elixhauser_lymphoma, elixhauser_metastatic_cancer, elixhauser_solid_tumour, elixhauser_rheumatic_disease,
        elixhauser_coagulopathy, elixhauser_obesity, elixhauser_weight_loss, elixhauser_fluid_electrolyte_disorder,
        elixhauser_blood_loss_anaemia, elixhauser_deficiency_anaemia, elixhauser_alcohol_abuse, elixhauser_drug_abuse,
        elixhauser_psychosis, elixhauser_depression,
      ]
      shrink: true
    - category: [body_system, diagnosis_group, principal_category, principal_code, untraced_transfer]
      shrink: true
    - number: &slopes [age_years, is_emergent, is_surgical, charlson_index, laps]
      by: diagnosis_group
      shrink: true
    - number: *slopes
      by: body_system
      shrink: true

pooled_30d:
  extends: pooled_inpatient
  description: Death in hospital or within 30 days of leaving it among adults, followed through transfers.
  outcome: {death_within_days: 30, of: discharged_at}
