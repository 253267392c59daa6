"""The folder that `casemix run` writes: an ordinary dbt project, built aside and moved in when it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from casemix.errors import CasemixError
from casemix.files.tables import SCHEMA
from casemix.storage.files import write_atomically

NAME = "casemix_run"
DATABASE = "casemix.duckdb"
SEEDS = Path("seeds/casemix")
MARKER = ".casemix"
PACKAGE_PARTS = ("dbt_project.yml", "macros", "models", "seeds", "tests", "analyses")
# Only what holds no patient data may be committed.
GITIGNORE = "*\n!.gitignore\n!/*.yml\n!/models/\n!/models/**\n!/seeds/\n!/seeds/**\n"


def package_folder() -> Path:
    """The dbt package: inside a wheel, or else the checkout that this file is in."""
    bundled = Path(__file__).parents[1] / "dbt_package"
    return bundled if bundled.is_dir() else Path(__file__).parents[3]


def claim(out: Path) -> None:
    if out.exists() and not (out / MARKER).exists() and (not out.is_dir() or any(out.iterdir())):
        raise CasemixError(f"{out} exists, and casemix did not make it. Give --out a new or empty folder.")
    write_atomically(out / MARKER, "casemix made this folder, and replaces its outputs on every run.\n")
    write_atomically(out / ".gitignore", GITIGNORE)


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
    """A folder to build in, which starts with the seeds of `out` and replaces its outputs on success.

    A failed draft never replaces earlier outputs. With none to lose, it is kept for the rows behind the failure.
    """
    claim(out)
    draft = out / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    if (out / "seeds").is_dir():
        shutil.copytree(out / "seeds", draft / "seeds")
    try:
        yield draft
    except CasemixError:
        if (draft / "profiles.yml").exists() and not (out / DATABASE).exists():
            _publish(draft, out)
        raise
    _publish(draft, out)


def write_project(folder: Path, tables: list[str], variables: dict[str, Any]) -> None:
    project = {
        "name": NAME,
        "profile": NAME,
        "flags": {"send_anonymous_usage_stats": False},
        "vars": variables,
    }
    sources = [{"name": SCHEMA, "tables": [{"name": table} for table in tables]}]
    _write_yaml(folder / "dbt_project.yml", project)
    _write_yaml(folder / "models/sources.yml", {"version": 2, "sources": sources})
    _write_yaml(folder / "packages.yml", {"packages": [{"local": "casemix_package"}]})
    _write_profile(folder, folder)
    # The package is there twice: installed, and where `dbt deps` would install it from again.
    for copy in (folder / "casemix_package", folder / "dbt_packages/casemix"):
        copy.mkdir(parents=True)
        for source in filter(Path.exists, (package_folder() / part for part in PACKAGE_PARTS)):
            (shutil.copytree if source.is_dir() else shutil.copy)(source, copy / source.name)


def _write_profile(folder: Path, home: Path) -> None:
    # dbt renders a profile as Jinja, and a path may hold braces.
    path = str(home.resolve() / DATABASE).replace("{", "{{ '{' }}")
    output = {"type": "duckdb", "path": path, "threads": 1}
    _write_yaml(folder / "profiles.yml", {NAME: {"target": "local", "outputs": {"local": output}}})


def _write_yaml(path: Path, content: dict[str, Any]) -> None:
    header = "# Written by casemix run, which writes it anew each time.\n"
    write_atomically(path, header + yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=200))


def _publish(draft: Path, out: Path) -> None:
    _write_profile(draft, out)
    for replaced in (draft / "target", out / "target", out / "casemix_package", out / "dbt_packages"):
        shutil.rmtree(replaced, ignore_errors=True)
    (out / f"{DATABASE}.wal").unlink(missing_ok=True)
    for file in [path for path in draft.rglob("*") if path.is_file()]:
        destination = out / file.relative_to(draft)
        destination.parent.mkdir(parents=True, exist_ok=True)
        file.replace(destination)
    shutil.rmtree(draft)
