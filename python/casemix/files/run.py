"""`casemix run`: files in; scores, models, risks and a report out."""

import shutil
from pathlib import Path
from typing import Any

import duckdb

from casemix.errors import CasemixError
from casemix.files.macros import Macros
from casemix.files.tables import find_inputs, load_tables
from casemix.files.workspace import DATABASE, NAME, SEEDS, draft_of, require_apart, write_project
from casemix.modelling import ALL_DATES, fit_models
from casemix.quality import show_quality
from casemix.report.page import REPORT, write_report
from casemix.settings import require_known
from casemix.storage import imported, models, validations
from casemix.storage.models import ModelStore
from casemix.storage.seeds import NONE
from casemix.storage.wiring import wire_seed
from casemix.summary import summarise
from casemix.terminal import say, stage
from casemix.warehouse.project import Project

STALE_GATE = "int_casemix__stale_gate"
AFTER_FITTING = ["tag:casemix_risk", "tag:casemix_reporting", models.SEED.name, validations.SEED.name]


def run(folder: Path, out: Path, variables: dict[str, Any], fit: bool = True, earlier: Path | None = None) -> None:
    require_known(variables, Macros(duckdb.connect()).defaults())
    files, variables = find_inputs(folder, variables)
    require_apart(out, files.values())
    with draft_of(out) as draft:
        with stage(f"Read {', '.join(path.name for path in files.values())}"):
            load_tables(draft / DATABASE, files)
        write_project(draft, list(files), variables)
        _prepare_seeds(draft, earlier)
        with Project(draft, profiles_dir=draft) as project:
            try:
                with stage("Computed the scores") as on_progress:
                    project.build("--exclude", *AFTER_FITTING, on_progress=on_progress)
            except CasemixError:
                show_quality(project)
                raise
            if fit and not earlier:
                fit_models(project, [], ALL_DATES, held_out=True)
            with stage("Computed the risks and ratios") as on_progress:
                project.build("--select", *AFTER_FITTING, "--exclude", STALE_GATE, on_progress=on_progress)
            stale = _stale_models(project)
            with stage("Drew the report"):
                write_report(project, draft / REPORT)
            show_quality(project)
            summarise(project)
    say(f"Tables: {out / DATABASE}")
    say(f"Report: {out / REPORT}", style="bold")
    if stale:
        raise stale


def _stale_models(project: Project) -> CasemixError | None:
    """What the gate says of stale models. While another model has risks, the run's outputs are worth keeping."""
    statuses = set(project.query(f"select status from {project.relation('casemix__models')}")["status"])
    try:
        if "stale" in statuses:
            project.build("--select", STALE_GATE)
    except CasemixError as error:
        if "active" not in statuses:
            raise
        return error
    return None


def _prepare_seeds(draft: Path, earlier: Path | None) -> None:
    """Keep every version that was fitted here, but score only with those of this run, or else of `earlier`."""
    store = ModelStore.read(draft / SEEDS)
    store.latest = dict.fromkeys(store.latest, NONE)
    metrics = validations.SEED.read(store.folder)
    if earlier:
        theirs = ModelStore.read(earlier / SEEDS)
        if not theirs.versions:
            raise CasemixError(f"{earlier} has no fitted models. Give --models the --out of a run that fitted some.")
        store.versions |= theirs.versions
        # A later run there that fitted nothing has set its models aside, and then each one's last version serves.
        store.latest |= theirs.latest if theirs.in_use({}) else dict(theirs.versions.keys())
        metrics = [row for row in metrics if row[:2] not in theirs.versions] + validations.SEED.read(theirs.folder)
        shutil.copytree(theirs.folder / "cards", store.folder / "cards", dirs_exist_ok=True)
        if groups := imported.SEED.read(theirs.folder):
            imported.SEED.write(store.folder, groups)
    store.save()
    validations.SEED.write(store.folder, metrics)
    for seed in (imported.SEED, validations.SEED, models.SEED):
        if seed.path(store.folder).exists():
            wire_seed(draft, NAME, seed.name)
