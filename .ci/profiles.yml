# For sqlfluff, which compiles the package as a project of its own.
casemix:
  target: lint
  outputs:
    lint: {type: duckdb, path: ":memory:"}
