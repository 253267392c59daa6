"""Harrell's bootstrap. Optimism is how much better a refit does on its own resample than on the cohort."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from casemix.errors import CannotFit
from casemix.fitting.cohort import SEED
from casemix.fitting.discrimination import concordance
from casemix.fitting.logistic import Z
from casemix.validation.calibration import NEAREST_TO_CERTAIN, smooth
from casemix.validation.calibration_tables import curve_grid
from casemix.validation.metrics import Metric, fit_to_outcome
from casemix.validation.refits import LogOdds, Progress, Refitter
from casemix.validation.rows import KEY, StepSample

RESOLUTION = 1e-3
SHARES = ["c_statistic", "base_c_statistic", "brier", "observed_rate"]

Measured = dict[tuple[int, str, str], float]  # a value for each KEY
Steps = list[tuple[StepSample, NDArray]]  # with the risks at which to read the calibration curve


def bootstrap(
    refitter: Refitter, samples: list[StepSample], log_odds: LogOdds, replicates: int, on_progress: Progress | None
) -> list[pd.DataFrame]:
    """The counts, and the corrected value of whatever half of the replicates or more could measure."""
    steps = [(step, curve_grid(expit(step.step_log_odds(log_odds)))) for step in samples]
    apparent = pd.Series(_measure(steps, log_odds)).rename_axis(KEY).dropna()
    results = refitter.run(partial(_replicate, steps=steps), range(replicates), on_progress)
    training, test = (
        pd.DataFrame(side, columns=list(apparent.index)).set_axis(apparent.index, axis=1)
        for side in zip(*results, strict=True)
    )
    measured = (training - test).count()
    table = correct_for_optimism(apparent, training, test)[measured >= replicates / 2]
    if table.empty:
        raise CannotFit("Most bootstrap samples could not be fitted. Supply more events, or use split.")
    shares = table.index.isin(SHARES, level="metric")
    table[shares] = table[shares].clip(0, 1)
    return [*(_counts(step, measured[step.step].max()) for step in samples), table.reset_index()]


def correct_for_optimism(apparent: pd.Series, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """The apparent values less their mean optimism. `training` and `test` have a row for each replicate.

    The interval is that of rms 8: from the spread of training - 1.25 * test on either side of its mean.
    """
    value = apparent - (training - test).mean()
    spread = training - 1.25 * test
    spread -= spread.mean()
    above, below = (
        np.sqrt((side**2).sum() / (side.count() - 1).where(side.count() > 1))
        for side in (spread[spread >= 0], spread[spread <= 0])
    )
    return pd.DataFrame({"value": value, "lower_bound": value - Z * above, "upper_bound": value + Z * below})


def resample(patient: NDArray, rows: NDArray, replicate: int) -> NDArray:
    """(n,) how often each row is drawn when the patients of the mask `rows` are drawn with replacement."""
    patients = np.flatnonzero(np.bincount(patient[rows]))
    drawn = np.random.default_rng([SEED, replicate]).choice(patients, len(patients))
    return np.bincount(drawn, minlength=int(patient.max()) + 1)[patient]


def _counts(sample: StepSample, replicates: int) -> pd.DataFrame:
    counts = {"n": len(sample.rows), "events": sample.outcome.sum(), "replicates": replicates}
    return sample.table([("overall", [Metric(*count) for count in counts.items()])])


def _replicate(refitter: Refitter, number: int, steps: Steps) -> tuple[Measured, Measured]:
    weights = resample(refitter.cohort.patient, refitter.fitted_rows, number)
    try:
        log_odds = refitter.refit(weights)
    except CannotFit:
        return {}, {}
    return _measure(steps, log_odds, weights), _measure(steps, log_odds)


def _measure(steps: Steps, log_odds: LogOdds, weights: NDArray | None = None) -> Measured:
    return {
        (sample.step, subgroup, metric): value
        for sample, grid in steps
        for subgroup, metric, value in _measure_step(sample, grid, log_odds, weights)
    }


def _measure_step(
    sample: StepSample, grid: NDArray, log_odds: LogOdds, weights: NDArray | None
) -> Iterator[tuple[str, str, float]]:
    own, outcome = sample.step_log_odds(log_odds), sample.outcome
    if np.isnan(own).any():  # the resample could not support this step
        return
    weights = None if weights is None else weights[sample.rows]
    yield "overall", "c_statistic", (c := concordance(outcome, own, weights))
    if (base := sample.base_log_odds(log_odds)) is not None:
        yield "overall", "base_c_statistic", (base_c := concordance(outcome, base, weights))
        yield "overall", "c_statistic_gain", c - base_c
    outcomes, risks, counts = _tally(outcome, own, weights)
    for metric in fit_to_outcome(outcomes, risks, counts):
        yield "overall", metric.name, metric.value
    for name, at in sample.groups.items():
        yield name, "c_statistic", concordance(outcome[at], own[at], None if weights is None else weights[at])
    for risk, rate in zip(grid, smooth(outcomes, risks, grid, counts), strict=True):
        yield f"curve:{risk:g}", "observed_rate", rate


def _tally(outcome: NDArray, log_odds: NDArray, weights: NDArray | None) -> tuple[NDArray, NDArray, NDArray]:
    """Outcomes, risks and counts, with log odds rounded so that a million rows become some thousands."""
    lowest = logit(NEAREST_TO_CERTAIN)
    cells = np.rint((log_odds.clip(lowest, -lowest) - lowest) / RESOLUTION).astype(np.intp)
    counts = np.bincount(2 * cells + outcome, weights)
    seen = np.flatnonzero(counts)
    return seen % 2, expit(lowest + seen // 2 * RESOLUTION), counts[seen]
