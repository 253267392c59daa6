version: 2

models:
  - name: int_casemix__indices
    description: >
      One row per stay: a column for every index, the packed flags of the wide tables, and Charlson's points for age.

  - name: int_casemix__index_procedures
    description: The procedures on each stay's index day, with their urgency.

  - name: int_casemix__index_days
    description: >
      One row per stay with procedures: its index day, and its LAPS on that day.

  - name: int_casemix__impossible_stays
    description: Each stay that cannot have happened as it is recorded, and why.

  - name: int_casemix__surgery_diagnoses
    description: The diagnoses of patients who had surgery, with a principal cancer as a comorbidity.

  - name: int_casemix__follow_up
    description: >
      One row per stay: when its patient died, and how long they were followed.

  - name: int_casemix__features
    description: >
      One row per stay: every column that a model of stays may name.

  - name: int_casemix__surgery_procedures
    description: The procedures of each operation, and which abdominal procedure each is.

  - name: int_casemix__lowest_vitals
    description: >
      One row per operation: its lowest heart rate and mean pressure.

  - name: int_casemix__surgery_features
    description: >
      One row per operation: every column that a model of surgeries may name.

  - name: int_casemix__map_rows
    description: The rows of each code set, weighting and table of points, as the lines that its version is a hash of.
  - name: int_casemix__provenance
    description: The inputs, settings and map versions that the features were last built from.
