"""Which of a folder's files become which tables."""

from pathlib import Path

import duckdb

from casemix.errors import CasemixError
from casemix.files.reader import load_table

TABLES = ("encounters", "diagnoses", "procedures", "labs", "surgeries", "vitals", "code_sets", "point_bands")
SUFFIXES = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet")
# Found so that they are refused, not passed over.
SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".ods")
SCHEMA = "inputs"


def find_tables(folder: Path, names: tuple[str, ...] = TABLES) -> dict[str, Path]:
    if not folder.is_dir():
        raise CasemixError(f"{folder} is not a folder. Name the folder that holds encounters.csv and the rest.")
    found = {}
    for path in sorted(folder.iterdir()):
        name, _, suffix = (part.strip() for part in path.name.lower().partition("."))
        if name not in names or f".{suffix}" not in SUFFIXES + SPREADSHEETS:
            continue
        if name in found:
            raise CasemixError(f"{found[name]} and {path.name} are both the {name} table. Move one out of the folder.")
        found[name] = path
    return found


def load_tables(database_path: Path, files: dict[str, Path]) -> None:
    with duckdb.connect(database_path) as database:
        database.execute(f"create schema {SCHEMA}")
        for name, path in files.items():
            load_table(database, f"{SCHEMA}.{name}", path)
