"""The inputs of `casemix run`: which of a folder's files become which tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from casemix.errors import CasemixError, without_values
from casemix.files.reader import SPREADSHEETS, load_table
from casemix.terminal import say

SUFFIXES = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet")
SCHEMA = "inputs"
# The files must be chosen before there is a dbt project to ask. A test holds these two equal to the package's.
TABLES = (
    *("encounters", "diagnoses", "procedures", "labs", "surgeries", "vitals"),
    *("facilities", "code_sets", "point_bands"),
)
# What each preset reads, its stays first. The rest of such a folder is large, and is left alone.
PRESET_FILES = {
    "mimic_iv": ("admissions", "patients", "services", "diagnoses_icd", "procedures_icd", "labevents"),
    "tuva": ("encounter", "patient", "condition", "procedure", "lab_result"),
}


def find_inputs(folder: Path, variables: dict[str, Any]) -> tuple[dict[str, Path], dict[str, Any]]:
    """The file to load under each name, and the variables with each input pointed at its file."""
    if not folder.is_dir():
        raise CasemixError(f"{folder} is not a folder. Name the folder that holds encounters.csv and the rest.")
    named = {table: variables[f"casemix_{table}"] for table in TABLES if variables.get(f"casemix_{table}") is not None}
    paths = _by_name(folder.iterdir(), set(TABLES) - set(named))
    paths |= {table: _named_file(folder, table, name) for table, name in named.items() if name is not False}

    files: dict[str, Path] = {}
    pointers = {}
    for table, path in paths.items():
        # A wide file that feeds several tables is loaded once.
        name = next((name for name, loaded in files.items() if loaded == path), table)
        files[name] = path
        pointers[f"casemix_{table}"] = f"{{{{ source('{SCHEMA}', '{name}') }}}}"

    if preset_files := PRESET_FILES.get(str(variables.get("casemix_preset"))):
        files |= _by_name([*folder.iterdir(), *folder.glob("*/*")], set(preset_files))
        pointers["casemix_preset_schema"] = SCHEMA
    stays = preset_files[0] if preset_files else "encounters"
    if "encounters" not in paths and stays not in files:
        raise CasemixError(
            f"{folder} has no {stays} file, such as {stays}.csv or {stays}.parquet. Name another with "
            f"casemix_encounters, or set casemix_preset to the layout of the folder: {', '.join(PRESET_FILES)}."
        )
    if not preset_files:
        _mention_unread(set(folder.iterdir()) - set(files.values()))
    return files, variables | pointers


def _mention_unread(paths: Iterable[Path]) -> None:
    """A run would otherwise succeed without a misnamed table, such as diagnosis.csv."""
    if names := sorted(path.name for path in paths if path.name.lower().endswith(SUFFIXES + SPREADSHEETS)):
        say(f"Not read: {', '.join(names)}. To use a file, name it for its table, as in diagnoses.csv or labs.csv.")


def _by_name(paths: Iterable[Path], names: set[str]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(paths):
        name, _, suffix = (part.strip() for part in path.name.lower().partition("."))
        if name not in names or f".{suffix}" not in SUFFIXES + SPREADSHEETS:
            continue
        if name in found:
            raise CasemixError(f"{found[name]} and {path} are both the {name} table. Move one out of the folder.")
        found[name] = path
    return found


def _named_file(folder: Path, table: str, name: object) -> Path:
    path = folder / str(name)
    if not path.is_file():
        raise CasemixError(f"casemix_{table} is {name}, and {folder} has no such file. Give the name with its ending.")
    return path


def load_tables(database_path: Path, files: dict[str, Path]) -> None:
    try:
        with duckdb.connect(database_path) as database:
            database.execute(f"create schema {SCHEMA}")
            for name, path in files.items():
                load_table(database, f"{SCHEMA}.{name}", path)
                if name == "encounters" and not database.sql(f"from {SCHEMA}.{name} limit 1").fetchall():
                    raise CasemixError(f"{path} has a header and no stays. Check the query that exported it.")
    except duckdb.Error as error:
        raise CasemixError(without_values(str(error))) from None
