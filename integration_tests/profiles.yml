integration:
  target: local
  outputs:
    local: {type: duckdb, path: casemix.duckdb}
