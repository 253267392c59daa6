"""The folder that `casemix run` writes: an ordinary dbt project, built aside and moved in when it is whole."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import yaml
from filelock import FileLock, Timeout

from casemix.commands.inputs import SCHEMA
from casemix.errors import CasemixError, writing_to
from casemix.files.settings import read_mapping
from casemix.storage.atomic import write_atomically
from casemix.warehouse.failures import LOCKED, explained
from casemix.warehouse.package import PACKAGE_COPY, copy_package

NAME = "casemix_run"
DATABASE = "casemix.duckdb"
SEEDS = Path("seeds/casemix")
# Beside the profile, wherever the folder is copied to and wherever dbt is run from.
DATABASE_PATH = "{{ flags.PROFILES_DIR }}/" + DATABASE
HEADER = "# Written by casemix run, which writes it anew each time.\n"
MARKER = ".casemix"
DRAFT = "draft"
# The package is there twice: installed, and where `dbt deps` would install it from again.
PACKAGE_COPIES = ("dbt_packages/casemix", PACKAGE_COPY)
REPLACED = (DRAFT, "target", *PACKAGE_COPIES)
# Only what holds no patient data may be committed.
GITIGNORE = "*\n!.gitignore\n!/.casemix\n!/*.yml\n!/models/\n!/models/**\n!/seeds/\n!/seeds/**\n"


def claim(out: Path) -> None:
    if out.exists() and not (out / MARKER).exists() and (not out.is_dir() or any(out.iterdir())):
        raise CasemixError(f"{out} exists, and casemix did not make it. Give --out a new or empty folder.")
    if "\\" in out.resolve().as_posix():
        raise CasemixError(f"DuckDB takes the backslash in {out.resolve()} for a slash. Give --out a path without one.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / MARKER).write_text("casemix made this folder, and replaces its outputs on every run.\n")
        write_atomically(out / ".gitignore", GITIGNORE)
    except OSError as error:
        raise CasemixError(
            f"Cannot write to {out}: {error.strerror}. Give --out a folder that you may write to."
        ) from None


def require_apart(out: Path, inputs: Iterable[Path]) -> None:
    """An input may be in a folder of its own within `out`, but not where a run writes."""
    for path in inputs:
        place = path.resolve()
        if place.parent == out.resolve() or any(place.is_relative_to(out.resolve() / name) for name in REPLACED):
            raise CasemixError(f"{path} is where casemix writes its outputs. Give --out another folder.")


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
    """A folder to build in, which starts with the seeds of `out` and replaces its outputs on success.

    A failed draft is kept for the rows behind the failure. It moves into `out` only if nothing there would be lost.
    """
    claim(out)
    with _locked(out), writing_to(out):
        _require_closed(out / DATABASE)
        draft = out / DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        if (out / "seeds").is_dir():
            shutil.copytree(out / "seeds", draft / "seeds")
        try:
            yield draft
        except CasemixError as error:
            if (draft / "profiles.yml").exists():
                error.add_note(_keep_failed(draft, out))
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
    _write_yaml(folder / "packages.yml", {"packages": [{"local": PACKAGE_COPY}]})
    output = {"type": "duckdb", "path": DATABASE_PATH, "threads": 1}
    _write_yaml(folder / "profiles.yml", {NAME: {"target": "local", "outputs": {"local": output}}})
    for name in PACKAGE_COPIES:
        copy_package(folder / name)


def own_profile(folder: Path) -> Path | None:
    """The folder, if a run wrote its profile. casemix 0.1 wrote an absolute path there, which is made relative."""
    path = folder / "profiles.yml"
    if not (path.is_file() and path.read_bytes().startswith(HEADER.strip().encode())):
        return None
    profile = read_mapping(path)
    output = profile.get(NAME, {}).get("outputs", {}).get("local", {})
    if Path(output.get("path", "")).name == DATABASE and output["path"] != DATABASE_PATH:
        output["path"] = DATABASE_PATH
        _write_yaml(path, profile)
    return folder.resolve()


def _write_yaml(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, HEADER + yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=200))


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """The system lets go of the lock if the process is killed."""
    lock = FileLock(out / f"{MARKER}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CasemixError(f"Another casemix run is writing to {out}. Wait for it, or give another --out.") from None
    try:
        yield
    finally:
        lock.release()


def _require_closed(database: Path) -> None:
    """A program that has the old database open would go on showing it, and could write its log over the new one."""
    try:
        if database.exists():
            duckdb.connect(database).close()
    except duckdb.Error as error:
        # One that is damaged is simply replaced.
        if LOCKED.search(str(error)):
            raise explained([str(error)]) from None


def _keep_failed(draft: Path, out: Path) -> str:
    """Says where to look."""
    if (out / DATABASE).exists() or (out / "seeds").exists():
        return f"{out} keeps its earlier outputs. The inputs and tables of this run are in {draft / DATABASE}."
    _publish(draft, out)
    return f"The inputs and tables of this run are in {out / DATABASE}."


def _publish(draft: Path, out: Path) -> None:
    """Each file is replaced by one rename, and nothing is deleted until all are, so a kill leaves every file whole.

    The seeds go first, since the project names them, and since they hold the earlier models too.
    """
    _require_closed(out / DATABASE)
    for cache in (draft / "target", out / "target"):
        shutil.rmtree(cache, ignore_errors=True)
    # `dbt deps` installs a local package as a link.
    if (installed := out / PACKAGE_COPIES[0]).is_symlink():
        installed.unlink()
    files = {path.relative_to(draft) for path in draft.rglob("*") if path.is_file()}
    (out / f"{DATABASE}.wal").unlink(missing_ok=True)
    for file in sorted(files, key=lambda file: (file.parts[0] != "seeds", len(file.parts) == 1, file)):
        (out / file).parent.mkdir(parents=True, exist_ok=True)
        (draft / file).replace(out / file)
    for path in [path for copy in PACKAGE_COPIES for path in (out / copy).rglob("*")]:
        if path.is_file() and path.relative_to(out) not in files:
            path.unlink()
    shutil.rmtree(draft)
