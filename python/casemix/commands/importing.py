"""`casemix import ccsr`: an official release of the diagnosis groups becomes a seed that overrides ours."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
import pandas as pd

from casemix.errors import CasemixError
from casemix.files.reader import load_table
from casemix.storage.imported import SEED
from casemix.storage.seeds import Row
from casemix.warehouse.macros import Macros
from casemix.warehouse.package import package_folder

SHIPPED = "casemix_diagnosis_group_codes"
# The default of a code that may not be a principal diagnosis. Hospitals use such codes all the same.
UNACCEPTABLE = "XXX000"


class Release(NamedTuple):
    """A kind of file, known by the keys of its columns."""

    code_system: str
    code: str
    default: str
    first_category: str


RELEASES = (
    Release("icd10cm", "icd_10_cm_code", "default_ccsr_category_ip", "ccsr_category_1"),
    Release("icd10cm", "code", "default_inpatient", "ccsr_1"),
    Release("icd10ca", "diagnosis_code", "ccsr_default", "ccsr_1"),
)


class Import(NamedTuple):
    code_system: str
    codes: int
    changed: int
    newly_grouped: int


def import_ccsr(path: Path, seed_folder: Path) -> Import:
    """Replaces the seed's rows of the file's code system, and keeps those of the other."""
    earlier = SEED.read(seed_folder)
    with duckdb.connect() as database, _unzipped(path) as file:
        load_table(database, "release", file)
        system, rows = _read_release(database, path)
        before = _shipped_groups(database, rows)
    before |= {code: group for code_system, code, group in earlier if code_system == system}
    SEED.write(seed_folder, sorted([*rows, *(row for row in earlier if row[0] != system)]))
    changed = [code for _, code, group in rows if before.get(code) != group]
    return Import(system, len(rows), len(changed), sum(code not in before for code in changed))


@contextmanager
def _unzipped(path: Path) -> Iterator[Path]:
    """AHRQ's zip holds one CSV among its guides and SAS programs."""
    if path.suffix.lower() != ".zip":
        yield path
        return
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            names = [name for name in archive.namelist() if name.lower().endswith(".csv") and "__MACOSX" not in name]
            if len(names) != 1:
                raise CasemixError(f"{path} holds {len(names)} CSV files. Unzip it, and name the one with the codes.")
            yield Path(archive.extract(names[0], folder))
    except zipfile.BadZipFile:
        raise CasemixError(f"{path} is cut short, or is not a zip file. Download it again.") from None


def _read_release(database: duckdb.DuckDBPyConnection, path: Path) -> tuple[str, list[Row]]:
    casemix = Macros(database)
    found = casemix.columns_of("release")
    release = next((release for release in RELEASES if set(release[1:]) <= set(found)), None)
    if not release:
        raise CasemixError(
            f"{path} is not a CCSR release. Give AHRQ's DXCCSR zip or CSV, which has the column "
            "'Default CCSR CATEGORY IP', or GEMINI's file, which has ccsr_default."
        )
    # AHRQ puts codes in single quotes, of which a spreadsheet may drop the first.
    code, default, first = (casemix.clean_code(f"replace({found[key]['sql']}, '''', '')") for key in release[1:])
    group = f"case when {default} = '{UNACCEPTABLE}' then {first} else {default} end"
    is_sound = (
        f"{casemix.matches('code', casemix.code_shapes()['diagnoses'][release.code_system])} "
        f"and {casemix.matches('category', '^[A-Z]{3}[0-9]{3}$')} and count(*) over (partition by code) = 1"
    )
    rows = database.sql(
        f"select code, category, {is_sound} from (select distinct {code} as code, {group} as category from release)"
    ).fetchall()
    if not rows:
        raise CasemixError(f"{path} holds no codes. Download it again.")
    if wrong := [str(code) for code, _, sound in rows if not sound]:
        raise CasemixError(
            f"{path}: {len(wrong):,} rows do not give one ICD-10 code one category, such as that of {min(wrong)}. "
            "Download the file again, and import it unchanged."
        )
    return release.code_system, [(release.code_system, code, group) for code, group, _ in rows]


def _shipped_groups(database: duckdb.DuckDBPyConnection, rows: list[Row]) -> dict[str, str]:
    """The group that the package's own seed gives the code of each row."""
    load_table(database, SHIPPED, package_folder() / "seeds" / "ccsr" / f"{SHIPPED}.csv")
    database.register("new_codes", pd.DataFrame(rows, columns=SEED.columns, dtype="string"))
    casemix = Macros(database)
    matches = casemix.best_group_matches(f"({casemix.distinct_codes('new_codes', 'diagnoses')})")
    return dict(database.sql(f"select code, category from ({matches})").fetchall())
