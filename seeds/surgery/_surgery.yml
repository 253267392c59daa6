version: 2

seeds:
  - name: casemix_surgery_codes
    description: >
      The 15 abdominal procedures of the cumulative perioperative model, and the conditions of POSPOM
      (Le Manach et al. 2016). All codes are model-labelled, and are not the authors' own lists.
      ICD-10-PCS is the 2024 release. A CPT range holds every number in it, assigned or not. Pelvic
      exenteration has CPT codes only. Proctectomy and sleeve gastrectomy are left out; enterostomy includes
      colostomy. Built by python/tools/build_surgery_codes.py.
    columns:
      - name: code_set
        description: abdominal (procedures) or pospom (diagnoses).
      - name: code_system
        description: cpt, icd10pcs or cci in abdominal; icd9cm, icd10 or one flavour of it in pospom.
      - name: prefix
        description: The start of a code, in upper case and without dots.
      - name: category
        description: The procedure or the condition.
      - name: source
        description: model-labelled.

  - name: casemix_surgery_points
    description: >
      The points of POSPOM (Le Manach et al. 2016, through two secondary sources) and S-MPM (Glance et al. 2012).
      The class that each procedure falls in is model-labelled. As in the cumulative perioperative model,
      S-MPM counts gynaecological surgery as low risk, and pelvic exenteration as high risk.
    columns:
      - name: score
        description: pospom_condition, pospom_procedure or s_mpm_procedure.
      - name: category
        description: A category of casemix_surgery_codes, or other for any other operation.
      - name: points
        description: The points. In S-MPM, 0, 1 and 2 are low, intermediate and high risk.
      - name: source
        description: le_manach_2016, or model-labelled where the procedure's class is ours.
