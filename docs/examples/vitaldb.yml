# The perioperative model on VitalDB (Lee and others): all surgery, and death in hospital.
# Its times are seconds from the start of each case. It has no codes or vital signs, so steps 1 and 2 are fitted.
casemix_encounters: clinical_data.csv.gz
casemix_surgeries: clinical_data.csv.gz
casemix_columns:
  encounters:
    encounter_id: caseid
    patient_id: subjectid
    age_years: age
    died_in_hospital: death_inhosp
  surgeries:
    surgery_id: caseid
    encounter_id: caseid
    started_at: {sql: "timestamp '2017-01-01' + to_seconds(cast(opstart as integer))"}
    asa_class: asa
    is_emergency: emop
casemix_all_surgery: true
casemix_models:
  cpm_30d:
    outcome: died_in_hospital
    holdout: 0
    validation: k_fold
