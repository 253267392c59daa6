version: 2

models:
  - name: int_casemix__check_risks
    description: >
      The risks that two checks need: of every stay without its secondary diagnoses and labs, and of each transfer at
      the hospital that received it.

  - name: int_casemix__check_episodes
    description: Each stay whose episode has palliative care or a transfer.

  - name: int_casemix__principal_sums
    description: One row per model, facility and month, with its deaths expected from the principal diagnosis alone.

  - name: int_casemix__check_sums
    description: One row per check, model, facility and month, before the network is scaled to 1.
