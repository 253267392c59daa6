version: 2

models:
  - name: casemix__episodes
    description: >
      One row per stay, with the episode that it belongs to: a patient's stays that follow one another, as in a transfer.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: episode_id, data_type: string, description: The encounter_id of the episode's first stay.}
      - {name: place_in_episode, data_type: integer, description: Counts the episode's stays from 1.}
      - {name: stays_in_episode, data_type: integer, description: How many it has.}
      - {name: facility_id, data_type: string, description: The hospital of this stay.}
      - {name: first_facility_id, data_type: string, description: The hospital that gets the episode's outcome.}
      - {name: last_encounter_id, data_type: string, description: The stay that ends last.}
      - name: episode_ended_at
        data_type: "{{ {'bigquery': 'datetime', 'snowflake': 'timestamp_ntz', 'spark': 'timestamp_ntz'}.get(target.type, 'timestamp') }}"
        description: Its discharge.
      - name: died_in_episode
        data_type: boolean
        description: Whether any stay ended in death. Null if the last is open, or is an unfollowed transfer.
      - {name: is_traced_transfer, data_type: boolean, description: This stay continues one at another hospital.}
      - {name: is_untraced_transfer, data_type: boolean, description: "It is marked as transferred in, and continues none."}
      - {name: is_unfollowed, data_type: boolean, description: The episode ends in a transfer to a stay that is not here.}
      - {name: has_traced_transfer, data_type: boolean, description: The episode has stays at several hospitals.}
      - {name: is_impossible, data_type: boolean, description: "The stay cannot have happened as recorded, even in an episode."}
      - {name: is_last_episode, data_type: boolean, description: The patient has no later episode.}

  - name: int_casemix__linked_stays
    description: One row per stay, in its patient's order, with whether it continues the episode of the one before.

  - name: int_casemix__indices
    description: >
      One row per stay: a column for every index, the packed flags of the wide tables, and Charlson's points for age.

  - name: int_casemix__chronic_indices
    description: >
      Charlson and Elixhauser without the codes that can arise in hospital. It is empty unless the diagnoses mostly lack
      present_on_admission.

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
