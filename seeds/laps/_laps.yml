version: 2

seeds:
  - name: casemix_lab_tests
    description: >
      Other names of the LAPS tests, and their codes in LOINC (Regenstrief Institute). The list is
      model-labelled, version 1. Blood gases are listed only where the code says that the blood is arterial.
    columns:
      - {name: spelling, description: "A name in lower case, or a LOINC code."}
      - {name: test, description: The test that it stands for.}

  - name: casemix_lab_units
    description: The units that each LAPS test may come in. The spellings are model-labelled, version 1.
    columns:
      - {name: test, description: The test.}
      - {name: spelling, description: "A unit as the macro with_clean_units spells it. none is a result that states no unit."}
      - {name: measure, description: The measure of casemix_point_bands that scores the test.}
      - {name: unit, description: The unit of the bands that score this spelling.}
      - {name: factor, description: Turns a result into the unit of those bands.}
      - {name: to_si, description: Turns the unit of those bands into the SI unit.}
