"""Running on a folder of files: a dbt project and a DuckDB database, written for the purpose."""
