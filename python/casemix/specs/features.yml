# What a spec may name, and what each depends on. The class Feature in features.py explains the keys.
# Every column of encounters and surgeries, every passed-through column, every index and each of Elixhauser's
# conditions is a feature without an entry.

# Columns of int_casemix__features.
stay:
  age_squared: &age {needs: [encounters.age_years], reads: [age_years]}
  charlson_age_points: {<<: *age, maps: [charlson age points]}
  is_emergent: {needs: [encounters.admission_type], reads: [admission_type]}
  is_surgical: {needs: [encounters.service], reads: [service]}
  discharge_date: {needs: [encounters.discharged_at], reads: [discharged_at]}
  principal_code: &principal
    needs: [diagnoses.is_principal]
    cannot_gain: [diagnoses in ICD-9, diagnoses in ICD-10]
    is_text: true
  principal_category: *principal
  diagnosis_group: {<<: *principal, maps: [diagnosis_group]}
  body_system: {<<: *principal, maps: [diagnosis_group]}
  infarct_site: {<<: *principal, maps: [infarction]}
  laps: &laps
    needs: [labs, encounters.admitted_at]
    uses: [encounters.arrived_at]
    settings: [lab_hours_before, lab_hours_after, lab_window_from_arrival]
    maps: [laps]
  laps_index_day: {<<: *laps, uses: [encounters.arrived_at, procedures.performed_at]}
  pimr: {needs: [procedures in CCI, encounters.admission_type], uses: [procedures.performed_at], maps: [pimr]}
  is_index_discharge: {uses: [encounters.patient_id]}
  has_short_history: {}
  untraced_transfer: {needs: [encounters.transferred_in], reads: [transferred_in], is_text: true}

# An index starts from one of these, and adds its own maps.
index:
  on_diagnoses: &coded
    needs: [diagnoses]
    uses: [diagnoses.present_on_admission]
    settings: [count_principal, count_complications, lookback_days]
  on_procedures: {needs: [procedures]}

# Columns that int_casemix__surgery_features adds.
surgery:
  asa_class: {needs: [surgeries.asa_class], reads: [asa_class]}
  bmi_group: {needs: [surgeries.bmi], reads: [bmi], is_text: true}
  is_eligible: {settings: [all_surgery], reads: [eligibility]}
  has_ended: {}
  surgical_apgar: &apgar
    needs: [surgeries.blood_loss_ml, vitals.heart_rate, vitals.systolic, vitals.diastolic]
    maps: [apgar points]
    reads: [blood_loss_ml]
  apgar_group: {<<: *apgar, is_text: true}
  nephrectomy: &operation {needs: [procedures], uses: [procedures.performed_at], maps: [abdominal], reads: [procedures]}
  colectomy: *operation
  hysterectomy: *operation
  hepatectomy: *operation
  cystectomy: *operation
  pancreatectomy: *operation
  enterectomy: *operation
  oophorectomy: *operation
  splenectomy: *operation
  jejunostomy: *operation
  enterostomy: *operation
  adrenalectomy: *operation
  gastrectomy: *operation
  pelvic_exenteration: *operation
  enteroenterostomy: *operation
  s_mpm:
    <<: *operation
    needs: [procedures, surgeries.asa_class, surgeries.is_emergency]
    maps: [abdominal, s_mpm points]
  pospom:
    <<: *coded
    needs: [procedures, diagnoses, encounters.age_years]
    maps: [pospom, abdominal, pospom points]

# What a `flags` or `values` term may name, besides the code set of an index. macros/risk/items.sql computes them.
item_sets:
  index_procedures:
    needs: [procedures]
    uses: [procedures.performed_at]
    known_when: has_readable_procedures
    options: {characters: {cci: 5, icd10pcs: 4}, variants_after: " "}
  diagnoses: {<<: *coded, known_when: has_readable_diagnoses, options: {without: null}}
  prior_diagnoses: {needs: [diagnoses, encounters.patient_id, encounters.admitted_at], options: {within_days: 365}}
  first_labs: {<<: *laps, maps: [], known_when: laps is not null, options: {within_hours: 24}}

# Other columns and terms of ours, whose names a passed-through column or a code set may not take.
reserved: [
  patient_key, died_on, known_until, follow_up_ends, has_readable_diagnoses, has_readable_procedures, surgery_date,
  days_to_death, unreadable_columns, placeholder_columns, is_impossible, intercept, base_risk, place_in_episode,
  died_in_episode, episode_ended_at, is_last_episode, is_impossible_in_episode, is_transfer_received,
]
