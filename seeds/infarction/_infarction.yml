version: 2

seeds:
  - name: casemix_infarction_codes
    description: >
      The codes of the 30-day infarction model, after Kružík et al. 2012. The population is I21.0 to I21.4
      and, beyond the paper, I21.9. The ICD-9-CM counterparts (410.x1, the first episode of care), the names of
      the sites and the list of exclusions are model-labelled.
    columns:
      - name: code_set
        description: infarction, or infarction_excluded for diagnoses of the stay that are no candidates.
      - name: code_system
        description: icd9cm, or icd10 for every flavour of ICD-10.
      - name: prefix
        description: The start of a code, in upper case and without dots.
      - name: category
        description: The infarct's site (anterior, inferior, other, unspecified, subendocardial), or the excluded condition.
      - name: source
        description: model-labelled.
