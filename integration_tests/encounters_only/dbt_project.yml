name: encounters_only
profile: integration

vars:
  casemix_encounters: "{{ ref('encounters_only', 'encounters') }}"
