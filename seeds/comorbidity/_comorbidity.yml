version: 2

seeds:
  - name: casemix_comorbidity_codes
    description: >
      The diagnosis codes of the Charlson and Elixhauser conditions, from Tables 1 and 2 of Quan et al.,
      Medical Care 2005;43:1130: the ICD-10 and the enhanced ICD-9-CM lists. Deyo's ICD-9-CM list
      (J Clin Epidemiol 1992;45:613) is as Quan's Table 1 restates it, without its one procedure code, 38.48.
      A printed range is expanded to the codes that exist, so C4A is no cancer here.
    columns:
      - name: code_set
        description: charlson, elixhauser or charlson_deyo.
      - name: code_system
        description: icd9cm, or icd10 for every flavour of ICD-10.
      - name: prefix
        description: The start of a code, in upper case and without dots.
      - name: category
        description: The condition. One code can belong to several.
      - name: source
        description: quan_2005 or deyo_1992.
