"""A user's dbt project that has the package installed, on any warehouse."""

import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
import yaml

from casemix.cli import main
from casemix.warehouse.project import Project
from support.warehouses import WAREHOUSES

REPOSITORY = Path(__file__).parents[3]
SHARED_DATA = REPOSITORY.parent / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason=f"the real data are not at {SHARED_DATA}")

SCORES = ("--select", "+tag:casemix_scores")
STAGING = ("--select", "int_casemix__inputs", "casemix.staging")


class Result(NamedTuple):
    status: int
    output: str


def casemix(*arguments):
    """Runs the command line in this process."""
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        status = main([str(argument) for argument in arguments])
    return Result(status, output.getvalue())


def table(text):
    """A table of text from CSV. An empty cell is null."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return pd.read_csv(io.StringIO(lines), dtype="string", keep_default_na=False, na_values=[""])


class Consumer:
    """Each table is loaded into the warehouse, declared as a source and named in its casemix_ var."""

    def __init__(self, folder, warehouse, tables, **variables):
        self.folder = folder
        self.warehouse = WAREHOUSES[warehouse](folder)
        self.query = self.warehouse.query
        for name, frame in tables.items():
            self.warehouse.load(name, frame)
        inputs = {f"casemix_{name}": f"{{{{ source('raw', '{name}') }}}}" for name in tables}
        source = {
            "name": "raw",
            "schema": self.warehouse.schema,
            "tables": [{"name": name} for name in tables],
        }
        self.write("dbt_project.yml", {"name": "consumer", "profile": "consumer", "vars": inputs | variables})
        self.write("profiles.yml", {"consumer": {"target": "test", "outputs": {"test": self.warehouse.profile}}})
        self.write("packages.yml", {"packages": [{"local": str(REPOSITORY)}]})
        self.write("models/sources.yml", {"version": 2, "sources": [source]})
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages" / "casemix").symlink_to(REPOSITORY)

    def write(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        (self.folder / path).write_text(text, encoding="utf-8")

    def dbt(self, *arguments, **variables):
        """Raises CasemixError with our message if dbt fails."""
        with Project(self.folder, variables=variables) as project:
            return project.invoke(*arguments)

    def build(self, *arguments, **variables):
        self.dbt("build", *arguments, **variables)
        return self

    def casemix(self, *arguments):
        return casemix(*arguments, "--project-dir", self.folder)

    def rows(self, sql):
        """As lists, with None for null."""
        found = self.query(sql).astype(object)
        return found.where(found.notna(), None).to_numpy().tolist()

    def read(self, name, index=None):
        rows = self.query(f"select * from {name}")
        return rows.set_index(index).sort_index() if index else rows
