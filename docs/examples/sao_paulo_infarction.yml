# The infarction model on every I21 stay, for data that have no deaths after discharge.
casemix_models:
  kp_inpatient: {enabled: false}
  pooled_inpatient: {enabled: false}
  ami_30d:
    outcome: died_in_hospital
    exclude:
      not_infarction: coalesce(principal_category, '') <> 'I21'
