"""The coefficients of one stratum, once its columns are chosen: scaling, imputation, points and intervals."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import block_diag

from casemix.statistics.cohort import SEED, Cohort
from casemix.statistics.design import INTERCEPT_COLUMN, Estimates, Sample, dense
from casemix.statistics.imputation import impute, rubin
from casemix.statistics.logistic import Regression, regress
from casemix.statistics.spec import Step


def estimate(
    sample: Sample, step: Step, cohort: Cohort, start: Mapping[tuple, float], inference: bool
) -> Estimates:
    """`start` maps a column's key to an earlier estimate."""
    if step.scale or step.imputation == "chained":
        x = dense(sample.x)
        sample = replace(sample, x=x).keep(np.flatnonzero(np.fmax.reduce(x) > np.fmin.reduce(x)))
    columns = [INTERCEPT_COLUMN, *sample.columns]
    measured = np.array([column.is_measured for column in columns])
    values: dict[str, NDArray] = {}

    completed = _completed(sample, step)
    if step.imputation or not sample.is_complete or any(term.kind == "values" for term, _ in columns):
        values["fill"] = np.where(measured, np.r_[0, _fills(sample, completed)], np.nan)
    if step.scale:
        x = dense(sample.x)
        low = np.where(measured[1:], np.nanmin(x, axis=0), 0)
        span = np.where(measured[1:], np.nanmax(x, axis=0) - low, 1)
        completed = [replace(one, x=(dense(one.x) - low) / span) for one in completed]
        values["center"], values["scale"] = np.where(measured, [np.r_[0, low], np.r_[1, span]], np.nan)

    warm = np.array([start.get(column.key, 0.0) for column in columns]) if start else None
    fits = [regress(one.x, one.y, one.w, warm) for one in completed]
    used = np.r_[True, np.all([found.used for found in fits], axis=0)]
    points = np.full(len(columns), np.nan)
    if step.selection and step.selection.get("points"):
        is_flag = np.array([term.kind == "flags" and term.candidate for term, _ in columns]) & used
        effects = np.mean([found.estimates for found in fits], axis=0)[is_flag]
        points[is_flag] = np.round(effects / np.abs(effects).min(initial=np.inf))
        values["points"] = points
        fits = [_regress_on_total(one, points[1:]) for one in completed]

    estimates = np.array([found.estimates for found in fits])
    variances = np.array([found.covariance.diagonal() for found in fits])
    values["estimate"] = estimates.mean(axis=0)
    if inference and step.bootstrap_intervals:
        bounds = _bootstrap(completed, points[1:], cohort.patient, step.bootstrap_intervals)
        values["lower_bound"], values["upper_bound"] = bounds
    values = {name: value[used] for name, value in values.items()}
    if inference and len(fits) > 1:
        _, variance, df = rubin(estimates[:, used], variances[:, used], sample.w.sum() - used.sum())
        values |= {"std_error": np.sqrt(variance), "degrees_of_freedom": df}
    elif inference:
        values["std_error"] = np.sqrt(variances[0, used])
    kept = [column for column, is_used in zip(columns, used, strict=True) if is_used]
    return Estimates(kept, values, sample.events, separated=any(found.separated for found in fits))


def _completed(sample: Sample, step: Step) -> list[Sample]:
    """One sample for each imputation."""
    if sample.is_complete or step.imputation != "chained":
        return [sample.filled()]
    # The imputer takes no weights, and each copy of a row needs a draw of its own.
    copies = np.repeat(np.arange(len(sample.w)), sample.w.astype(int))
    repeated = sample.take(copies, np.ones(len(copies)))
    return [replace(repeated, x=x) for x in impute(dense(repeated.x), repeated.y)]


def _fills(sample: Sample, completed: list[Sample]) -> NDArray:
    """(p,) the mean of what was imputed in each column, or where nothing was, the column's mean."""
    if len(completed) == 1:
        return sample.means
    missing = sample.w @ np.isnan(dense(sample.x))
    excess = np.mean([one.means for one in completed], axis=0) - sample.means
    return sample.means + excess * sample.w.sum() / np.where(missing > 0, missing, np.inf)


def _regress_on_total(sample: Sample, points: NDArray) -> Regression:
    """Refit with one slope for the total of the columns that have points (p,); the others have NaN."""
    own = np.isnan(points)
    combine = np.column_stack([np.eye(len(points))[:, own], np.nan_to_num(points)])
    found = regress(
        sample.x @ (sparse.csr_array(combine) if sparse.issparse(sample.x) else combine), sample.y, sample.w
    )
    spread = block_diag(1, combine)
    used = (combine != 0) @ found.used
    return Regression(spread @ found.estimates, spread @ found.covariance @ spread.T, used, found.separated)


def _bootstrap(completed: list[Sample], points: NDArray, patient: NDArray, replicates: int) -> NDArray:
    """(2, 1 + p) the 2.5th and 97.5th percentiles over resampled patients; columns and points stay fixed."""
    random = np.random.default_rng(SEED)
    draws = np.full((replicates, 1 + len(points)), np.nan)
    for draw, sample in zip(draws, cycle(completed)):
        patients, own = np.unique(patient[sample.rows], return_inverse=True)
        w = (
            sample.w
            * np.bincount(random.integers(len(patients), size=len(patients)), minlength=len(patients))[own]
        )
        resampled = sample.take(np.flatnonzero(w), w[w > 0])
        if resampled.has_both_outcomes:
            found = _regress_on_total(resampled, points)
            draw[:] = np.where(np.r_[True, found.used], found.estimates, np.nan)
    with warnings.catch_warnings(action="ignore"):  # A column that is not used has no draws.
        return np.nanpercentile(draws, [2.5, 97.5], axis=0)
