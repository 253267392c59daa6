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

  - name: casemix_index_weights
    description: >
      The points of each condition in each index, and the rules by which it counts. Charlson's weights are those of
      Charlson et al. 1987 and Quan et al. 2011, and Elixhauser's those of van Walraven et al. 2009 and Sharma et al.
      2021 (Swiss). The scores of one code set share its hierarchy and its rules.
    columns:
      - name: score
        description: The name of the index, in casemix__index_scores and in models.
      - name: code_set
        description: The code set that gives its conditions.
      - name: category
        description: The condition.
      - name: points
        description: Its weight.
      - name: replaced_by
        description: The severe form beside which it does not count, or none.
      - name: combine
        description: sum, or max if only the stay's gravest condition counts.
      - name: count_principal
        description: Whether a principal diagnosis counts. yes, no, or var for what casemix_count_principal says.
      - name: count_complications
        description: The same for a diagnosis that was not present on admission, with casemix_count_complications.
      - name: source
        description: The paper that gives the weight.
