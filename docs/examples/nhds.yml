# The National Hospital Discharge Survey of 2010 (CDC/NCHS), from its one wide file.
casemix_encounters: nhds2010.parquet
casemix_diagnoses: nhds2010.parquet
casemix_procedures: nhds2010.parquet
casemix_diagnosis_code_system: icd9cm
casemix_procedure_code_system: icd9cm
casemix_columns:
  encounters:
    encounter_id: id
    facility_id: {sql: "region || ' ' || n_beds"}
    age_years: {sql: "age / case age_unit when 'years' then 1 when 'months' then 12 when 'days' then 365.25 end"}
    admission_type: adm_type
    died_in_hospital: dc_status
    transferred_in: adm_origin
    transferred_out: dc_status
  diagnoses: {encounter_id: id, code: dx01...dx15}
  procedures: {encounter_id: id, code: pc01...pc08}
casemix_values:
  encounters:
    admission_type: {not_stated: null}
    died_in_hospital: {dead: yes, not_stated: null, "*": no}
    transferred_in: {Transfer from a hospital: yes, "*": no}
    transferred_out: {short_term: yes, "*": no}
casemix_models:
  kp_inpatient: {enabled: false}
  pooled_inpatient: {enabled: false}
  # Intubation, ventilation and resuscitation are what is done for the dying, so they leak the outcome.
  pimr_without_rescue:
    extends: pimr_local
    terms:
      - flags: index_procedures
        exclude: ["icd9cm:9604", "icd9cm:9605", "icd9cm:967", "icd9cm:9960", "icd9cm:9963", "icd9cm:9393"]
