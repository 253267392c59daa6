name: casemix
version: 0.1.0
config-version: 2
profile: casemix
require-dbt-version: ">=1.10.5"

models:
  casemix:
    +materialized: table
    +pre-hook: "{{ casemix.dialect().before_model }}"
    +post-hook: "{{ casemix.gather_statistics() }}"
    staging:
      +tags: casemix_scores
      # Indexes are for a dashboard's look-ups. The build itself reads whole tables.
      casemix__encounters: &by_stay
        +indexes: "{{ ([{'columns': ['encounter_id']}] if target.type == 'postgres' else []) | as_native }}"
    intermediate:
      +tags: casemix_scores
      int_casemix__indices: *by_stay
    scores:
      +tags: casemix_scores
      casemix__encounter_scores: *by_stay
      casemix__surgery_scores: &by_surgery
        +indexes: "{{ ([{'columns': ['surgery_id']}] if target.type == 'postgres' else []) | as_native }}"
    quality:
      +tags: casemix_scores
    risk:
      +tags: casemix_risk
      casemix__mortality_risk:
        +indexes: "{{ ([{'columns': ['encounter_id']}, {'columns': ['model_name', 'facility_id', 'discharge_date']}] if target.type == 'postgres' else []) | as_native }}"
      casemix__surgery_risk: *by_surgery
    feeds:
      measures:
        +tags: casemix_scores
      verdicts:
        +tags: casemix_risk
    ratio_checks:
      +tags: casemix_risk
    reporting:
      +tags: casemix_reporting
      casemix__facility_mortality: &by_facility
        +indexes: "{{ ([{'columns': ['model_name', 'facility_id']}] if target.type == 'postgres' else []) | as_native }}"
      casemix__mortality_monthly: *by_facility
      casemix__cusum: *by_facility

seeds:
  casemix:
    +tags: casemix_scores
    +post-hook: "{{ casemix.gather_statistics() }}"
    +quote_columns: false
    # Untyped, a code such as 0389 would load as the number 389.
    comorbidity:
      casemix_comorbidity_codes: &code_list
        +column_types:
          prefix: &text "{{ 'text' if target.type in ['postgres', 'redshift'] else 'string' }}"
      casemix_index_weights:
        +column_types:
          points: &double "{{ {'postgres': 'float8', 'redshift': 'float8', 'bigquery': 'float64'}.get(target.type, 'double') }}"
          count_principal: *text
          count_complications: *text
    course: *code_list
    infarction: *code_list
    pediatric: *code_list
    procedures: *code_list
    ccsr:
      casemix_diagnosis_group_codes: *code_list
    surgery:
      casemix_surgery_codes: *code_list
      casemix_surgery_points:
        +column_types: {points: integer}
    bands:
      +column_types:
        lower_bound: *double
        upper_bound: *double
        points: integer
    feeds:
      casemix_feed_rules:
        +column_types: {own_tolerance: *double, peer_tolerance: *double}
      casemix_typical_results:
        +column_types: {typical: *double, tolerance: *double, habit_tolerance: *double}
    laps:
      casemix_lab_tests:
        +column_types: {spelling: *text}
      casemix_lab_units:
        +column_types: {factor: *double, to_si: *double}
