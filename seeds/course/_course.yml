version: 2

seeds:
  - name: casemix_course_codes
    description: >
      Codes that may tell of a stay's course, and not of the patient who arrived. They are model-labelled.
      may_arise_in_hospital has those of Charlson's and Elixhauser's codes that are acute, or could be either.
    columns:
      - name: code_set
        description: may_arise_in_hospital or palliative_care_codes.
      - name: code_system
        description: icd9cm, or icd10 for every flavour of ICD-10.
      - name: prefix
        description: The start of a code, in upper case and without dots.
      - name: category
        description: acute, chronic for an exception within an acute prefix, or palliative.
      - name: source
        description: model-labelled.
