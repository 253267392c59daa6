version: 2

seeds:
  - name: casemix_pimr_points
    description: >
      The 56 procedure and urgency pairs of the Procedural Index for Mortality Risk, with the points printed
      in Table 3 of van Walraven et al. 2011. The paper's code list was not at hand: the rubrics are
      model-labelled from the titles of CCI's groups and interventions, and not checked against a CCI release.
      The device in the descending thoracic aorta has two rows, as releases may put that site under IC or ID.
    columns:
      - name: code_system
        description: cci, the Canadian Classification of Health Interventions.
      - name: prefix
        description: The five-character rubric, without dots.
      - name: urgency
        description: emergent or elective, as the admission was.
      - name: points
        description: The printed points, from -7 to 11.
      - name: always_emergent
        description: true for the three procedures that count as emergent in any admission.
      - name: description
        description: The procedure, in our words.
      - name: source
        description: model-labelled, which is said of the rubric and not of the points.
