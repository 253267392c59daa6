"""One function for each command. Each imports what it needs, since dbt and scikit-learn are slow to load."""

import json
import os
from argparse import Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from casemix.errors import CasemixError, writing_to
from casemix.files.settings import load_mapping
from casemix.terminal import say, show_table, stage

if TYPE_CHECKING:
    from casemix.storage.models import Model
    from casemix.validation.metrics import Metric
    from casemix.warehouse.project import Project


def demo_command(options: Namespace) -> None:
    from casemix.commands.run import run
    from casemix.commands.workspace import claim
    from casemix.demo.hospitals import VARIABLES, simulate, write_tables

    variables = VARIABLES | _variables(options)
    claim(options.out)
    with stage(f"Simulated {options.encounters:,} stays"), writing_to(options.out):
        write_tables(simulate(options.encounters), options.out / "demo_inputs")
    run(options.out / "demo_inputs", options.out, variables)


def run_command(options: Namespace) -> None:
    from casemix.commands.run import run

    run(options.folder, options.out, _variables(options), fit=not options.no_fit, earlier=options.models)


def init_command(options: Namespace) -> None:
    from casemix.commands.init import initialise

    written = initialise(options.project_dir, options.package)
    for path in written:
        say(f"Wrote {path}")
    if written:
        say("Name your tables under vars in dbt_project.yml. Then run `dbt deps` and `dbt build`.")
    else:
        say("The project has all that casemix needs. Nothing was changed.")


def fit_command(options: Namespace) -> None:
    from casemix.commands.modelling import fit_models
    from casemix.commands.quality import show_months_left_out

    with _project(options) as project:
        _build_features(project)
        fitted = fit_models(project, options.models, _period(options))
        if not fitted:
            raise CasemixError("The data support no model, for the reasons above.")
        for model in fitted:
            _say_version(project, model)
            show_months_left_out(project, model.spec)
            for warning in model.fit.warnings:
                say(f"  Warning: {warning}")
        say(f"Review and commit {project.seed_folder}. Then run `dbt build`.")


def validate_command(options: Namespace) -> None:
    from casemix.commands.modelling import compare_models, models_in_use, validate_model
    from casemix.storage import validations
    from casemix.storage.cards import headlines

    folds = {"folds": options.folds} if options.folds else {}
    with _project(options) as project:
        _build_features(project)
        for model in models_in_use(project, options.models):
            method = options.method or model.spec["validation"]
            if options.against:
                (other,) = models_in_use(project, [options.against])
                _show_metrics(
                    f"{model.name} against {other.name}",
                    compare_models(project, model, other, method, **folds),
                )
                continue
            validate_model(project, model, method, replicates=options.replicates, **folds)
            rows = [
                row[1:] for row in headlines(validations.read_metrics(project.seed_folder, model)) if row[0] == method
            ]
            show_table(f"{model.name} {model.version}, {method}", ["Step", "Metric", "Value"], rows, text_columns=2)
        if project.is_built("casemix__models"):
            project.parse()
            # PostgreSQL dropped the view of contributions with the features that it reads.
            project.build("--select", validations.SEED.name, "casemix__model_metrics", "casemix__risk_contributions")


def recalibrate_command(options: Namespace) -> None:
    from casemix.commands.modelling import models_in_use, recalibrate_model

    with _project(options) as project:
        _build_features(project)
        (model,) = models_in_use(project, [options.model])
        recalibrated = recalibrate_model(project, model, _period(options), options.slope)
        say(*recalibrated.fit.notes[len(model.fit.notes) :], sep="\n")
        _say_version(project, recalibrated)


def report_command(options: Namespace) -> None:
    from casemix.report.page import REPORT, write_report

    path = options.out or options.project_dir / REPORT
    with _project(options) as project, stage("Drew the report"):
        # After a failed gate, the tables hold this build's data quality beside an earlier build's ratios.
        project.macro("check_quality")
        write_report(project, path)
    say(f"Report: {path}", style="bold")


def evaluate_command(options: Namespace) -> None:
    from casemix.commands.evaluation import CERTAIN, evaluate_file, flattened

    metrics = evaluate_file(options.file, options.outcome, options.risk, options.against, options.threshold)
    if options.json:
        print(json.dumps(flattened(metrics), indent=2))
    else:
        _show_metrics(f"{options.risk} against {options.against}" if options.against else options.risk, metrics)
        if certain := flattened(metrics)[CERTAIN]:
            say(f"Risks of exactly 0 or 1: {certain:,}. Clipped to give log odds, they may distort calibration.")


def import_command(options: Namespace) -> None:
    from casemix.commands.importing import import_ccsr
    from casemix.storage.imported import SEED

    with _project(options) as project:
        done = import_ccsr(options.file, project.seed_folder)
        project.wire(SEED.name)
        say(f"Imported {done.codes:,} {done.code_system} codes into {SEED.path(project.seed_folder)}.")
        say(f"{done.changed:,} codes changed group, of which {done.newly_grouped:,} had none.")
        say("`dbt build` groups with them. A model that uses the groups must then be refitted, or accept the new map.")


def _project(options: Namespace) -> Project:
    from casemix.commands.workspace import own_profile
    from casemix.warehouse.project import Project

    own = own_profile(options.project_dir)
    return Project(options.project_dir, options.profiles_dir or own, options.target, _variables(options))


def _build_features(project: Project) -> None:
    """Always, since nothing tells whether the inputs have changed since the last build."""
    from casemix.warehouse.specs import declared_specs

    declared_specs(project)  # A mistake is reported before the long build.
    with stage("Computed the scores") as on_progress:
        project.build(
            "--select", "+tag:casemix_scores,resource_type:seed", "tag:casemix_scores", on_progress=on_progress
        )


def _say_version(project: Project, model: Model) -> None:
    in_use = project.macro("setting", name="model_versions").get(model.name, model.version)
    scored = "it" if in_use == model.version else f"{in_use} until you change casemix_model_versions"
    say(f"{model.name} is now at version {model.version}. `dbt build` scores with {scored}.")


def _variables(options: Namespace) -> dict[str, Any]:
    fix = "Write it like '{casemix_lookback_days: 365}'. " + 'To read one from a file, write --vars "$(cat FILE)".'
    return load_mapping(os.fsencode(options.vars or ""), "--vars", fix)


def _period(options: Namespace) -> dict[str, str | None]:
    return {"from": options.since, "until": options.until}


def _show_metrics(title: str, metrics: Iterable[Metric]) -> None:
    from casemix.storage.cards import with_interval

    show_table(
        title,
        ["Metric", "Value (95% interval)"],
        ((name, with_interval(*numbers)) for name, *numbers in metrics),
    )
