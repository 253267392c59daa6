# An example, and not Tai's model: death in hospital, principal codes, and groups with as few as 5 deaths.
casemix_count_principal: true
casemix_models:
  kp_inpatient: {enabled: false}
  pooled_inpatient: {enabled: false}
  pediatric_example:
    extends: pediatric_1y
    description: An example only. The pediatric derivation with death in hospital, principal codes and a 5-death minimum.
    outcome: died_in_hospital
    exclude: {died_in_stay: null}
    selection: {min_events: 5}
    validation: k_fold
    compare_hospitals: false
