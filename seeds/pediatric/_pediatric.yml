version: 2

seeds:
  - name: casemix_pediatric_codes
    description: >
      The 37 candidate diagnosis groups for death within a year of a child's discharge, after Tai et al. 2006.
      The paper's code table was not at hand, so every code is model-labelled, and so are the names of the
      24 groups that its text does not give. They are not the authors' own lists.
    columns:
      - name: code_set
        description: pediatric, or pediatric_excluded for codes that are no candidates.
      - name: code_system
        description: icd9cm, icd10 for every flavour of ICD-10, or one flavour (icd10cm, icd10ca, icd10who).
      - name: prefix
        description: The start of a code, in upper case and without dots.
      - name: category
        description: The group. In pediatric_excluded, cardiac_arrest or donor.
      - name: source
        description: model-labelled.
