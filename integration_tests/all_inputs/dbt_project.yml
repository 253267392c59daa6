name: all_inputs
profile: integration

vars:
  casemix_encounters: "{{ ref('all_inputs', 'encounters') }}"
  casemix_diagnoses: "{{ ref('all_inputs', 'diagnoses') }}"
  casemix_procedures: "{{ ref('all_inputs', 'procedures') }}"
  casemix_labs: "{{ ref('all_inputs', 'labs') }}"
  casemix_surgeries: "{{ ref('all_inputs', 'surgeries') }}"
  casemix_vitals: "{{ ref('all_inputs', 'vitals') }}"
  casemix_diagnosis_code_system: icd10cm
  casemix_procedure_code_system: icd10pcs
