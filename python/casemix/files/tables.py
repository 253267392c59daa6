"""Loads a folder's files into DuckDB as they are. Text stays text: SQL reads the values, as in a warehouse."""

from pathlib import Path

import duckdb

from casemix.errors import CasemixError

TABLES = ("encounters", "diagnoses", "procedures", "labs", "surgeries", "vitals", "code_sets", "point_bands")
SUFFIXES = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet")
SCHEMA = "inputs"


def find_tables(folder: Path, names: tuple[str, ...] = TABLES) -> dict[str, Path]:
    if not folder.is_dir():
        raise CasemixError(f"{folder} is not a folder. Name the folder that holds encounters.csv and the rest.")
    found = {}
    for path in sorted(folder.iterdir()):
        for name in names:
            if path.name.lower().removeprefix(name) in SUFFIXES:
                found[name] = path
    return found


def load_table(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    reader = "read_parquet(?)" if path.suffix == ".parquet" else "read_csv(?, all_varchar = true, header = true)"
    database.execute(f"create table {table} as select * from {reader}", [str(path)])


def load_tables(database_path: Path, files: dict[str, Path]) -> None:
    with duckdb.connect(database_path) as database:
        database.execute(f"create schema {SCHEMA}")
        for name, path in files.items():
            load_table(database, f"{SCHEMA}.{name}", path)
