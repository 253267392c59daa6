version: 2

seeds:
  - name: casemix_point_bands
    description: >
      The points of a measure in each range. LAPS follows Escobar and others (2008), without troponin as in
      Roberts and others (2023); age points follow Charlson and others (1994), surgical Apgar Gawande and others
      (2007), S-MPM Glance and others (2012) and POSPOM Le Manach and others (2016). The outermost bounds are
      model-labelled limits of what is possible.
    columns:
      - {name: measure, description: What is measured.}
      - {name: unit, description: "The unit of the bounds, in lower case. none is a result that states no unit."}
      - {name: lower_bound, description: The least value in the band.}
      - {name: upper_bound, description: The least value above the band.}
      - {name: points, description: The points of a value in the band.}
      - {name: source, description: The paper that gives the cut points.}
