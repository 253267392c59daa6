version: 2

models:
  - name: base_casemix__mimic_iv_encounters
    description: The encounters of MIMIC-IV, in the names of the input contract.

  - name: base_casemix__mimic_iv_diagnoses
    description: The diagnoses of MIMIC-IV, in the names of the input contract.

  - name: base_casemix__mimic_iv_procedures
    description: The procedures of MIMIC-IV, in the names of the input contract.

  - name: base_casemix__mimic_iv_labs
    description: The labs of MIMIC-IV, in the names of the input contract.

  - name: base_casemix__tuva_encounters
    description: The acute inpatient stays of Tuva, in the names of the input contract.

  - name: base_casemix__tuva_diagnoses
    description: The diagnoses of Tuva's acute inpatient stays, in the names of the input contract.

  - name: base_casemix__tuva_procedures
    description: The procedures of Tuva's acute inpatient stays, in the names of the input contract.

  - name: base_casemix__tuva_labs
    description: The labs of Tuva, in the names of the input contract.
