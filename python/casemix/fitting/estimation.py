"""The coefficients of one stratum, once its columns are chosen: scaling, imputation, points and intervals.

Arrays of length 1 + p have the intercept first, and NaN where a value does not apply.
"""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress, cycle

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import block_diag

from casemix.fitting.coefficients import Estimates
from casemix.fitting.cohort import SEED, Cohort
from casemix.fitting.design import INTERCEPT_COLUMN, dense, needs_fill
from casemix.fitting.imputation import impute, rubin
from casemix.fitting.logistic import Regression, Z, regress
from casemix.fitting.sample import Sample
from casemix.fitting.spec import Step


def estimate(sample: Sample, step: Step, cohort: Cohort, start: Mapping[tuple, float], inference: bool) -> Estimates:
    """`start` maps a column's key to an earlier estimate."""
    if step.scale or step.imputation == "chained":
        sample = _varying(sample)
    columns = [INTERCEPT_COLUMN, *sample.columns]
    completed, values = _completed(sample, step)
    if step.scale:
        values["center"], values["scale"] = ranges = _ranges(sample)
        low, span = np.nan_to_num(ranges[0, 1:]), np.nan_to_num(ranges[1, 1:], nan=1)
        completed = [replace(one, x=(one.x - low) / span) for one in completed]

    warm = np.array([start.get(column.key, 0.0) for column in columns]) if start else None
    fits = [regress(one.x, one.y, one.w, warm) for one in completed]
    points = np.full(len(columns), np.nan)
    if step.selection and step.selection.get("points"):
        values["points"] = points = _sullivan_points(sample, fits)
        fits = [_regress_on_total(one, points) for one in completed]

    used = np.r_[True, np.all([found.used for found in fits], axis=0)]
    values = _pooled(fits, used, sample.w.sum(), inference) | {k: v[used] for k, v in values.items()}
    if inference and step.bootstrap_intervals:
        margin = Z * _bootstrap_errors(completed, points, cohort.patient, step.bootstrap_intervals)[used]
        values["lower_bound"], values["upper_bound"] = values["estimate"] - margin, values["estimate"] + margin
    separated = any(found.separated for found in fits)
    return Estimates(list(compress(columns, used)), values, sample.events, separated)


def _varying(sample: Sample) -> Sample:
    """Dense, and without the columns that hold one value or none, which cannot be scaled or imputed."""
    x = dense(sample.x)
    return replace(sample, x=x).keep(np.flatnonzero(np.fmax.reduce(x) > np.fmin.reduce(x)))


def _completed(sample: Sample, step: Step) -> tuple[list[Sample], dict[str, NDArray]]:
    """One sample for each imputation, and the `fill` (1 + p,) with which scoring replaces a missing value.

    The fill is the mean of what was imputed in a column, or where nothing was, the column's mean.
    """
    if sample.is_complete and not any(needs_fill(term, step) for term, _ in sample.columns):
        return [sample], {}
    completed, fill = [sample.filled()], sample.means.copy()
    gaps = sample.missing > 0
    if step.imputation == "chained" and gaps.any():
        # The imputer takes no weights, and each copy of a row needs a draw of its own.
        copies = np.repeat(np.arange(len(sample.w)), sample.w.astype(int))
        rows = sample.take(copies, np.ones(len(copies)))
        imputed = impute(rows.x, rows.y)
        completed = [replace(rows, x=x) for x in imputed]
        fill[gaps] = np.mean(imputed, axis=0)[:, gaps].mean(axis=0, where=np.isnan(rows.x[:, gaps]))
    applies = gaps | np.array([needs_fill(term, step) for term, _ in sample.columns], dtype=bool)
    return completed, {"fill": np.r_[np.nan, np.where(applies, fill, np.nan)]}


def _ranges(sample: Sample) -> NDArray:
    """(2, 1 + p) the range of each plain number or measured value, as its lower end and its width.

    The least and the greatest value are single patients', so they are rounded outwards to one digit of the range.
    """
    ranges = np.full((2, 1 + len(sample.columns)), np.nan)
    for j, (term, _) in enumerate(sample.columns):
        if term.kind in ("number", "values") and not term.by:
            least, greatest = np.nanmin(sample.x[:, j]), np.nanmax(sample.x[:, j])
            unit = 10 ** np.floor(np.log10(greatest - least or 1))
            low, high = unit * np.floor(least / unit), unit * np.ceil(greatest / unit)
            ranges[:, 1 + j] = low, high - low
    return ranges


def _pooled(fits: list[Regression], used: NDArray, rows: float, inference: bool) -> dict[str, NDArray]:
    estimates = np.array([found.estimates[used] for found in fits])
    variances = np.array([found.covariance.diagonal()[used] for found in fits])
    values = {"estimate": estimates.mean(axis=0)}
    if inference and len(fits) > 1:
        values["std_error"], values["degrees_of_freedom"] = rubin(estimates, variances, max(rows - used.sum(), 1))
    elif inference:
        values["std_error"] = np.sqrt(variances[0])
    return values


def _sullivan_points(sample: Sample, fits: list[Regression]) -> NDArray:
    """(1 + p,) each selected flag's estimate in units of the smallest, rounded."""
    effects = np.mean([found.estimates for found in fits], axis=0)
    is_flag = np.array([False, *(term.kind == "flags" and term.candidate for term, _ in sample.columns)])
    effects[~is_flag | (effects == 0)] = np.nan
    return np.round(effects / np.nanmin(np.abs(effects), initial=np.inf))


def _regress_on_total(sample: Sample, points: NDArray) -> Regression:
    """Fit one slope for the total of the columns that have points (1 + p,), and give each its share."""
    combine = np.column_stack([np.eye(len(sample.columns))[:, np.isnan(points[1:])], np.nan_to_num(points[1:])])
    x = sample.x @ (sparse.csr_array(combine) if sparse.issparse(sample.x) else combine)
    found = regress(x, sample.y, sample.w)
    share, used = block_diag(1, combine), (combine != 0) @ found.used
    return Regression(share @ found.estimates, share @ found.covariance @ share.T, used, found.separated)


def _bootstrap_errors(completed: list[Sample], points: NDArray, patient: NDArray, replicates: int) -> NDArray:
    """(1 + p,) each estimate's standard deviation over resampled patients; columns and points stay fixed."""
    random = np.random.default_rng(SEED)
    patients, own = np.unique(patient[completed[0].rows], return_inverse=True)
    draws = np.full((replicates, len(points)), np.nan)
    for draw, (sample, pattern) in zip(draws, cycle([one.distinct() for one in completed])):
        drawn = np.bincount(random.integers(len(patients), size=len(patients)), minlength=len(patients))
        w = np.bincount(pattern, completed[0].w * drawn[own])
        resampled = sample.take(np.flatnonzero(w), w[w > 0])
        if resampled.has_both_outcomes:
            found = _regress_on_total(resampled, points)
            draw[:] = np.where(np.r_[True, found.used], found.estimates, np.nan)
    with warnings.catch_warnings(action="ignore"):  # A column that is not used has no draws.
        return np.nanstd(draws, axis=0, ddof=1)
