"""How a model does on rows that it has not seen. Every refit redoes all that is learned from the outcome."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from casemix.errors import CannotFit
from casemix.fitting.cohort import Cohort
from casemix.fitting.counts import MIN_COUNT, fewest
from casemix.fitting.fitted import Fit
from casemix.fitting.spec import Spec
from casemix.validation.bootstrap import bootstrap
from casemix.validation.folds import hold_out
from casemix.validation.refits import LogOdds, Progress, Refitter
from casemix.validation.rows import KEY, StepSample, calibration, information_criterion, other_scores, summaries

BOOTSTRAP_REPLICATES = 1000


@threadpool_limits.wrap(limits=1)  # as in the refits, so that the cores change no digit
def validate(
    spec: Spec,
    cohort: Cohort,
    fit: Fit,
    method: str,
    *,
    just_fitted: bool = False,
    replicates: int | None = None,
    folds: int = 10,
    benchmarks: pd.DataFrame | None = None,
    on_progress: Progress | None = None,
) -> pd.DataFrame:
    """Rows of `step`, `subgroup`, `metric`, `value`, `lower_bound` and `upper_bound`; see docs/validation.md.

    just_fitted: `fit` was made on this cohort, so its holdout can be reused. If the rows have changed, it refits.
    replicates: resamples for `bootstrap`, or repeats of `k_fold`.
    benchmarks: n rows of other scores to evaluate on the same rows. Higher means more risk, and NaN unknown.
    """
    refitter = Refitter(spec, cohort, fit)
    if method in ("apparent", "bootstrap"):
        repeats = [refitter.given(refitter.fitted_rows)]
    elif method == "split" and spec.holdout and just_fitted:
        repeats = [refitter.given(~refitter.fitted_rows)]
    else:
        repeats = hold_out(refitter, method, folds, (replicates or 1) if method == "k_fold" else 1, on_progress)
    steps = _reportable_steps(refitter, repeats[0])
    if method == "bootstrap":
        parts = bootstrap(refitter, steps, repeats[0], replicates or BOOTSTRAP_REPLICATES, on_progress)
    else:
        parts = [_evaluate_step(step, repeats, in_sample=method == "apparent") for step in steps]
    if method == "apparent":
        for step in steps:
            criterion = information_criterion(fit, step.step, step.outcome, step.step_log_odds(repeats[0]))
            parts.append(step.table([("overall", [criterion])]))
    if benchmarks is not None:
        parts += [step.table(other_scores(step, benchmarks)) for step in steps]
    return pd.concat(part for part in parts if len(part)).sort_values("step", kind="stable", ignore_index=True)


def held_out_log_odds(
    spec: Spec, cohort: Cohort, fit: Fit, method: str, *, folds: int = 10, on_progress: Progress | None = None
) -> LogOdds:
    """Each row's log odds from a fit that saw none of its patient's rows; NaN if it was never held out."""
    return hold_out(Refitter(spec, cohort, fit), method, folds, 1, on_progress)[0]


def _reportable_steps(refitter: Refitter, log_odds: LogOdds) -> list[StepSample]:
    cohort = refitter.cohort
    reached = [(step, np.flatnonzero(~np.isnan(log_odds[step.number]))) for step in refitter.spec.steps]
    if reportable := [
        StepSample.of(step, rows, cohort, refitter.fit)
        for step, rows in reached
        if step.number > 0 and fewest(cohort.outcome[rows]) >= MIN_COUNT
    ]:
        return reportable
    raise CannotFit(
        f"The rows that would test {refitter.spec.name} hold under {MIN_COUNT} deaths or survivors. "
        "Supply more data, or use k_fold, which tests on every row."
    )


def _evaluate_step(step: StepSample, repeats: list[LogOdds], in_sample: bool) -> pd.DataFrame:
    """The mean of the repeats' metrics (a mean of their risks would flatter), and the first one's tables."""
    tables = (step.table(summaries(step, log_odds, in_sample)) for log_odds in repeats)
    metrics = pd.concat(tables).groupby(KEY, sort=False)
    means = metrics.mean()[metrics.size() == len(repeats)].reset_index()
    return pd.concat([means, step.table(calibration(step, repeats[0]))])
