"""Lints the package's SQL as dbt compiles it, which is the only way for sqlfluff to see the SQL in macros.

    python python/tools/lint_compiled_sql.py [MODEL...]

It builds the tables of integration_tests/all_inputs as `casemix run` reads them, with every column as text, and with
the stored models of format 1. So the parsers of text and the scorer are in the compiled SQL too.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from casemix.commands.inputs import find_inputs, load_tables
from casemix.commands.workspace import DATABASE, NAME, SEEDS, write_project
from casemix.storage import imported, models, validations
from casemix.storage.wiring import wire_seed
from casemix.warehouse.project import Project

REPOSITORY = Path(__file__).parents[2]
INPUTS = REPOSITORY / "integration_tests/all_inputs/seeds"
STORED = REPOSITORY / "python/tests/models/format_1"
RULES = REPOSITORY / ".ci/compiled.sqlfluff"
PROJECT = REPOSITORY / "target/lint"
VARIABLES = {
    "casemix_diagnosis_code_system": "icd10cm",
    "casemix_procedure_code_system": "icd10pcs",
    # The stored models read two columns that these stays lack.
    "casemix_passthrough": ["unit", "pulse"],
    "casemix_columns": {"encounters": {"unit": "facility_id", "pulse": "age_years"}},
}


def build(project: Path) -> None:
    shutil.rmtree(project, ignore_errors=True)
    project.mkdir(parents=True)
    files, variables = find_inputs(INPUTS, VARIABLES)
    load_tables(project / DATABASE, files)
    write_project(project, list(files), variables)
    for seed in (imported.SEED, models.SEED, validations.SEED):
        seed.write(project / SEEDS, seed.read(STORED))
        wire_seed(project, NAME, seed.name)
    with Project(project, profiles_dir=project) as dbt:
        dbt.build()


def main(names: list[str]) -> int:
    build(PROJECT)
    compiled = {path.stem: path for path in sorted((PROJECT / "target/compiled/casemix").rglob("*.sql"))}
    if unknown := set(names) - set(compiled):
        sys.exit(f"The package has no model or test named {min(unknown)}.")
    options = ["--config", RULES, "--processes", "0"]
    paths = [compiled[name] for name in names or compiled]
    return subprocess.run([sys.executable, "-m", "sqlfluff", "lint", *options, *paths], cwd=REPOSITORY).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
