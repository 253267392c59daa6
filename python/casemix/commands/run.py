"""`casemix run`: files in; scores, models, risks and a report out."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from casemix.commands.inputs import find_inputs, load_tables
from casemix.commands.modelling import ALL_DATES, fit_models
from casemix.commands.quality import show_feed_faults, show_quality
from casemix.commands.summary import summarise
from casemix.commands.workspace import DATABASE, NAME, SEEDS, draft_of, require_apart, write_project
from casemix.errors import CasemixError
from casemix.files.settings import project_vars
from casemix.report.page import REPORT, write_report
from casemix.specs.merging import read_specs
from casemix.storage import imported, models, validations
from casemix.storage.models import ModelStore
from casemix.storage.seeds import NONE
from casemix.storage.wiring import wire_seed
from casemix.terminal import say, stage
from casemix.warehouse.project import Project

PINS = "casemix_model_versions"
STALE_GATE = "int_casemix__stale_gate"
AFTER_FITTING = ["tag:casemix_risk", "tag:casemix_reporting", models.SEED.name, validations.SEED.name]


def run(folder: Path, out: Path, variables: dict[str, Any], fit: bool = True, earlier: Path | None = None) -> None:
    read_specs(variables.get("casemix_models"))  # A mistake is reported before the long build.
    files, variables = find_inputs(folder, variables)
    require_apart(out, files.values())
    with draft_of(out) as draft:
        with stage(f"Read {', '.join(path.name for path in files.values())}"):
            load_tables(draft / DATABASE, files)
        given = _mapping(variables, PINS)
        pins = _kept_pins(out, given) | given
        write_project(draft, list(files), variables | ({PINS: pins} if pins else {}))
        _prepare_seeds(draft, earlier)
        # With --no-fit, no earlier model scores, not even one that an earlier run pinned.
        with Project(draft, profiles_dir=draft, variables=None if fit else {PINS: given}) as project:
            # Every var of a run is meant for us, even one without the prefix, which a user's project may have.
            project.macro("require_settings", names=list(variables))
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
            show_feed_faults(project)
            show_quality(project)
            summarise(project)
    say(f"Tables: {out / DATABASE}")
    say(f"Report: {out / REPORT}", style="bold")
    if stale:
        raise stale


def _kept_pins(out: Path, given: dict[str, str]) -> dict[str, str]:
    """The pins of the last run. Other vars are forgotten, but the seeds stay, so their pins stay with them."""
    pins = {name: pin for name, pin in _mapping(project_vars(out), PINS).items() if name not in given}
    for name, version in pins.items():
        say(f"{name} stays pinned to {version}. To unpin it, edit {PINS} in {out / 'dbt_project.yml'}.")
    return pins


def _mapping(variables: dict[str, Any], name: str) -> dict[str, Any]:
    value = variables.get(name)
    if not isinstance(value, dict | None):
        raise CasemixError(f"{name} must be a mapping, not {value}.")
    return value or {}


def _versions_in_use(earlier: Path, store: ModelStore) -> dict[str, str]:
    """What scores in `earlier`, with its pins and without the models that it has retired."""
    variables = project_vars(earlier)
    # If the last run there fitted nothing, no version is marked as in use. Then take each model's newest.
    latest = store.latest if store.in_use({}) else dict(store.versions.keys())
    chosen = replace(store, latest=latest).in_use(_mapping(variables, PINS))
    specs = _mapping(variables, "casemix_models")
    retired = [name for name, spec in specs.items() if (spec or {}).get("enabled") is False]
    return {name: model.version for name, model in chosen.items() if name not in retired}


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
        store.latest |= dict.fromkeys(theirs.latest, NONE) | _versions_in_use(earlier, theirs)
        metrics = [row for row in metrics if row[:2] not in theirs.versions] + validations.SEED.read(theirs.folder)
        shutil.copytree(theirs.folder / "cards", store.folder / "cards", dirs_exist_ok=True)
        if groups := imported.SEED.read(theirs.folder):
            imported.SEED.write(store.folder, groups)
    store.save()
    validations.SEED.write(store.folder, metrics)
    for seed in (imported.SEED, validations.SEED, models.SEED):
        if seed.path(store.folder).exists():
            wire_seed(draft, NAME, seed.name)
