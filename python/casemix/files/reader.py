"""Reads one file into a table. Text stays text: SQL reads the values, as in a warehouse."""

from pathlib import Path

import duckdb


def load_table(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    reader = "read_parquet(?)" if path.suffix == ".parquet" else "read_csv(?, all_varchar = true, header = true)"
    database.execute(f"create table {table} as select * from {reader}", [str(path)])
