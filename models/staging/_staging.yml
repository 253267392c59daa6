version: 2

anchors:
  - &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"
  - &timestamp "{{ {'bigquery': 'datetime', 'snowflake': 'timestamp_ntz', 'spark': 'timestamp_ntz'}.get(target.type, 'timestamp') }}"

models:
  - name: casemix__encounters
    description: >
      One row per stay: the input in the contract's names and types, with the columns of casemix_passthrough. An absent
      column is null.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: "{{ (not var('casemix_passthrough', none)) | as_bool }}"}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: patient_id, data_type: string, description: The patient. Null where the identifier stood for unknown patients.}
      - {name: facility_id, data_type: string, description: "The hospital, in its commonest spelling."}
      - {name: arrived_at, data_type: *timestamp, description: "Arrival, such as at the emergency department."}
      - {name: admitted_at, data_type: *timestamp, description: Admission.}
      - {name: admitted_at_is_date, data_type: boolean, description: Whether admitted_at came without a time of day.}
      - {name: discharged_at, data_type: *timestamp, description: "Discharge, or death in hospital."}
      - name: age_years
        data_type: *double
        description: >
          Age at admission, as given or in whole years from birth_date.
      - {name: birth_date, data_type: date, description: The date of birth.}
      - {name: sex, data_type: string, description: "female, male or other."}
      - {name: race, data_type: string, description: "As given, in lower case."}
      - {name: admission_type, data_type: string, description: "elective, emergent or newborn."}
      - {name: service, data_type: string, description: medical or surgical.}
      - name: died_in_hospital
        data_type: boolean
        description: >
          Null while the outcome is unknown or the stay is open. Without this input, it is read from death_date and discharged_at.
      - {name: death_date, data_type: date, description: "The date of death, wherever it happened."}
      - {name: followed_until, data_type: date, description: The last date on which the patient's death would have been recorded.}
      - {name: transferred_in, data_type: boolean, description: Came from another hospital.}
      - {name: transferred_out, data_type: boolean, description: Left for another hospital.}
      - {name: is_delivery, data_type: boolean, description: An admission to give birth.}
      - name: unreadable_columns
        data_type: string
        description: >
          The columns whose values were there but could not be read.
      - name: placeholder_columns
        data_type: string
        description: >
          The columns whose values only stood for missing ones, such as a discharge on 9999-12-31. They are null,
          but for a followed_until that is still to come.

  - name: casemix__facilities
    description: One row per facility that has a stay, with what the facilities input says of it.
    config:
      tags: [casemix_aggregate]
      contract: {enforced: true}
    columns:
      - {name: facility_id, data_type: string, description: "The hospital, as in casemix__encounters."}
      - {name: facility_name, data_type: string, description: "Its name, or else its facility_id."}
      - {name: peer_group, data_type: string, description: "The hospitals that it is compared with, if there are 10."}

  - name: stg_casemix__diagnoses
    description: The diagnoses input in the contract's names and types; empty if there is none.

  - name: stg_casemix__procedures
    description: The procedures input in the contract's names and types; empty if there is none.

  - name: stg_casemix__labs
    description: The labs input in the contract's names and types; empty if there is none.

  - name: stg_casemix__surgeries
    description: The surgeries input in the contract's names and types; empty if there is none.

  - name: stg_casemix__vitals
    description: The vitals input in the contract's names and types; empty if there is none.

  - name: stg_casemix__code_sets
    description: The rows of casemix_code_sets, in the contract's names and types.

  - name: stg_casemix__point_bands
    description: The rows of casemix_point_bands, in the contract's names and types.
