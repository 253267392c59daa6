"""Fits, validates and recalibrates a project's models: the warehouse on one side, the seeds on the other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from casemix.errors import CannotFit, CasemixError
from casemix.fitting.counts import MIN_COUNT, shown, shown_rate
from casemix.fitting.fitted import Fit
from casemix.fitting.learner import Learner
from casemix.storage import models, validations
from casemix.storage.cards import write_card
from casemix.storage.models import Model, ModelStore
from casemix.terminal import say, stage
from casemix.validation.methods import held_out_log_odds, validate
from casemix.validation.metrics import Metric, compare
from casemix.validation.recalibration import recalibrate
from casemix.validation.rows import information_criterion
from casemix.warehouse.cohorts import Data, learn_knots, read_data, read_feed, read_flow, unseen_code_systems
from casemix.warehouse.project import Project
from casemix.warehouse.specs import declared_specs, resolved_specs

Period = dict[str, str | None]
ALL_DATES: Period = {"from": None, "until": None}


def fit_models(project: Project, names: Sequence[str], period: Period, held_out: bool = False) -> list[Model]:
    """Fit the named models, all or none; or with no names, each one that the data can support.

    held_out: whether to validate each by its spec's method as well.
    """
    folder = project.seed_folder
    ModelStore.read(folder)
    specs = resolved_specs(project)
    _require_known(names, specs, "model")
    results = []
    for name in names or specs:
        try:
            model, data = _fit(project, specs[name] | {"period": period})
        except CannotFit as reason:
            if names:
                raise CasemixError(f"{name} cannot be fitted: {reason}") from reason
            say(f"Skipped {name}: {reason}")
            continue
        methods = ["apparent", model.spec["validation"]] if held_out or data.spec.holdout else ["apparent"]
        results.append((model, _quick_metrics(model, data, methods)))
    _store(project, results)
    return [model for model, _ in results]


def validate_model(project: Project, model: Model, method: str, **options: Any) -> None:
    data = read_data(project, model.spec)
    metrics = _validate(_fit_to_validate(model, data, method), data, method, **options)
    validations.store_metrics(project.seed_folder, model, method, metrics)
    project.wire(validations.SEED.name)
    write_card(project.seed_folder, model)


def compare_models(project: Project, model: Model, other: Model, method: str, **options: Any) -> list[Metric]:
    """The gain of `model` over `other`, which must be of the same rows, and the AIC of each."""
    # Where only one follows episodes, both are judged on episodes.
    has_episodes = model.spec.get("episodes") or other.spec.get("episodes")
    rows = {"episodes": True} if has_episodes and model.spec["outcome"] == other.spec["outcome"] else {}
    datasets = [read_data(project, each.spec | rows) for each in (model, other)]
    ours, theirs = (data.cohort for data in datasets)
    if not (np.array_equal(ours.outcome, theirs.outcome) and np.array_equal(ours.patient, theirs.patient)):
        raise CasemixError(
            f"{model.name} and {other.name} differ in population, period or outcome. Compare variants of one model."
        )
    fitted_by_both = datasets[0].fitted_rows & datasets[1].fitted_rows
    risks, criteria = [], []
    for each, data, label in zip((model, other), datasets, ("aic", "aic_of_other"), strict=True):
        step, fit = data.spec.steps[-1].number, _fit_to_validate(each, data, "apparent")
        log_odds = np.where(fitted_by_both, Learner(data.spec, data.cohort).log_odds(fit)[step], np.nan)
        criteria.append(information_criterion(fit, step, ours.outcome, log_odds)._replace(name=label))
        if method != "apparent":
            with stage(f"Held out {each.name} by {method}") as on_progress:
                log_odds = held_out_log_odds(data.spec, data.cohort, fit, method, on_progress=on_progress, **options)[
                    step
                ]
        risks.append(expit(log_odds))
    return [*compare(ours.outcome, risks[1], risks[0]), *criteria]


def recalibrate_model(project: Project, model: Model, period: Period, slope: bool) -> Model:
    spec = model.spec | {"period": period, "recalibrated_from": model.version}
    data = read_data(project, spec)
    spec["fitted_on"] = data.cohort.extent()
    fit = model.fit
    for step, log_odds in Learner(data.spec, data.cohort).log_odds(fit).items():
        if step and not np.isnan(log_odds).all():
            fit = recalibrate(fit, step, data.cohort.outcome, log_odds, slope)
    origin = f"Recalibrated from {model.version} on {_describe(period)}."
    fit = replace(fit, notes=[*fit.notes, origin])
    recalibrated = Model.of(spec, fit, model.cohort, shown_rate(data.cohort.outcome), read_feed(project, spec))
    _store(project, [(recalibrated, _quick_metrics(recalibrated, data, ["apparent"]))])
    return recalibrated


def models_in_use(project: Project, names: Sequence[str]) -> list[Model]:
    """The named models, or all that are enabled, provided that the features still mean what they did at the fit."""
    in_use = ModelStore.read(project.seed_folder).in_use(project.macro("setting", name="model_versions"))
    if not in_use:
        raise CasemixError("No model has been fitted in this project. Run `casemix fit` first.")
    _require_known(names, in_use, "fitted model")
    # Resolving reports a mistake in any spec, which `dbt build` does not.
    disabled = declared_specs(project).keys() - resolved_specs(project).keys()
    names = names or [name for name in in_use if name not in disabled]
    built_with = project.macro("built_with")
    for name in names:
        if reason := project.macro("staleness", spec=in_use[name].spec, built_with=built_with):
            raise CasemixError(f"{name} is out of date: {reason}")
    return [in_use[name] for name in names]


def _fit(project: Project, resolved: dict[str, Any]) -> tuple[Model, Data]:
    if obstacle := resolved.pop("obstacle"):
        raise CannotFit(f"{obstacle}.")
    resolved["knots"] = {}
    if systems := resolved.pop("cannot_gain"):
        resolved["depends_on"]["inputs"] |= dict.fromkeys(unseen_code_systems(project, resolved, systems), "absent")
    flow = read_flow(project, resolved)
    _require_yes_or_no(resolved, flow)
    if "scored" not in flow.index:
        reasons = flow["row_count"].sort_values(ascending=False).index[:3]
        raise CannotFit(f"no rows are in its population ({', '.join(reasons) or 'the inputs are empty'}).")
    _require_events(resolved, *flow.loc["scored"])
    with stage(f"Fitted {resolved['name']}"), threadpool_limits(1):
        resolved["knots"] = learn_knots(project, resolved)
        data = read_data(project, resolved)
        resolved["fitted_on"] = data.cohort.extent()
        fitted_on = data.fitted_rows
        outcome = data.cohort.outcome[fitted_on]
        _require_events(resolved, len(outcome), int(outcome.sum()), " outside the holdout")
        fit = Learner(data.spec, data.cohort).fit(fitted_on.astype(np.int8))

    counts = {f"Left out: {status}": count for status, count in flow["row_count"].items() if status != "scored"}
    counts |= {"Held out for testing": (~fitted_on).sum()} if data.spec.holdout else {}
    counts |= {f"Fitted on ({_describe(resolved['period'])})": fitted_on.sum()}
    counts |= {"Events among them": outcome.sum()}
    counts |= {f"Of the cohort, {label}": count for label, count in data.counts.items()}
    cohort = [(label, shown(count)) for label, count in counts.items()]
    fit = replace(fit, warnings=resolved["warnings"] + fit.warnings)
    rate = shown_rate(outcome)
    return Model.of(resolved, fit, cohort, rate, read_feed(project, resolved)), data


def _require_yes_or_no(resolved: dict[str, Any], flow: pd.DataFrame) -> None:
    """A few stray values only leave their rows out. Over 1% of the rows, or a tenth of the events, are no strays."""
    column = resolved["outcome"].get("column")
    (rows, events), (others, _) = flow.reindex(["scored", f"unreadable_{column}"], fill_value=0).to_numpy(int)
    if others >= MIN_COUNT and others > min(rows / 100, events / 10):
        raise CasemixError(
            f"casemix_models: {resolved['name']}: outcome must be yes or no, and {others:,} values of {column} are "
            "neither. Pass through a column of 1 and 0, Y and N, or true and false."
        )


def _require_events(resolved: dict[str, Any], rows: int, events: int, where: str = "") -> None:
    needed = max(resolved["min_events"], 1)
    noun = "deaths" if resolved["outcome"].get("column") in (None, "died_in_hospital") else "events"
    if events < needed:
        raise CannotFit(f"{shown(events)} {noun}{where} are too few to fit; it needs {needed}.")
    if rows - events < needed:
        raise CannotFit(
            f"{shown(rows - events)} rows without the outcome{where} are too few to fit; it needs {needed}."
        )


def _quick_metrics(model: Model, data: Data, methods: Sequence[str]) -> dict[str, pd.DataFrame]:
    """A validation that the data cannot support costs the model its metrics, and not its place."""
    metrics = {}
    for method in dict.fromkeys(methods):
        try:
            metrics[method] = _validate(model.fit, data, method, just_fitted=True)
        except CasemixError as reason:
            say(f"Skipped the {method} validation of {model.name}: {reason}")
    return metrics


def _fit_to_validate(model: Model, data: Data, method: str) -> Fit:
    """The in-sample methods need a fit of the very rows that they test, and those may have changed since the fit.

    If they have not, refitting gives the stored estimates again. It would undo a recalibration, so `apparent` tests
    a recalibrated model as it is stored.
    """
    if method == "bootstrap" or (method == "apparent" and not _is_recalibrated(model)):
        with threadpool_limits(1):
            weights = data.fitted_rows.astype(np.int8)
            return Learner(data.spec, data.cohort).fit(weights, start=model.fit, inference=False)
    return model.fit


def _is_recalibrated(model: Model) -> bool:
    """A version that was stored before specs had this key says so only in a note."""
    return "recalibrated_from" in model.spec or any(note.startswith("Recalibrated from") for note in model.fit.notes)


def _validate(fit: Fit, data: Data, method: str, **options: Any) -> pd.DataFrame:
    benchmarks = data.benchmarks if len(data.benchmarks) else None
    with stage(f"Validated {data.spec.name}: {method}") as on_progress:
        return validate(
            data.spec,
            data.cohort,
            fit,
            method,
            benchmarks=benchmarks,
            on_progress=on_progress,
            **options,
        )


def _store(project: Project, results: list[tuple[Model, dict[str, pd.DataFrame]]]) -> None:
    """The models go last and in one rename: until then, nothing that scores has changed."""
    if not results:
        return
    store = ModelStore.read(project.seed_folder)
    for model, metrics in results:
        store.add(model)
        for method, table in metrics.items():
            validations.store_metrics(store.folder, model, method, table)
        write_card(store.folder, model)
    store.save()
    project.wire(models.SEED.name)
    if validations.SEED.path(store.folder).exists():
        project.wire(validations.SEED.name)


def _require_known(names: Sequence[str], known: dict[str, Any], kind: str) -> None:
    if unknown := [name for name in names if name not in known]:
        raise CasemixError(f'There is no {kind} "{unknown[0]}". Choose from: {", ".join(known)}.')


def _describe(period: Period) -> str:
    return " ".join(f"{word} {day}" for word, day in period.items() if day) or "all dates"
