version: 2

seeds:
  - name: casemix_shipped_models
    description: >
      What casemix__models says of a shipped model that is not fitted. Built from python/casemix/specs/shipped by
      python/tools/build_spec_seeds.py.
    columns:
      - name: model_name
        description: The model.
      - name: description
        description: What it predicts. An apostrophe is curly, since not every seed loader takes a straight one.
      - name: grain
        description: stay or surgery.
      - name: outcome
        description: The yes/no column that it predicts, or the time from which death_within_days counts.
      - name: death_within_days
        description: The horizon of its outcome, or 0 if that is a yes/no column.
      - name: compare_hospitals
        description: Whether hospitals are compared by it.
      - name: min_events
        description: The deaths that a fit needs.
      - name: needs
        description: The inputs without which it cannot be fitted, separated by semicolons.

  - name: casemix_feature_names
    description: >
      Names that a passed-through column or a code set may not take, besides those of the inputs and the indices.
      Built from python/casemix/specs/features.yml by python/tools/build_spec_seeds.py.
    columns:
      - name: feature_name
        description: A column or a term of ours.

  - name: casemix_spec_keys
    description: The keys that a model in casemix_models may have. Built by python/tools/build_spec_seeds.py.
    columns:
      - name: spec_key
        description: The key.
