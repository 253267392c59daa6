"""A step whose many small effects share strength: its terms as the columns and penalties of a ridge fit."""

from collections.abc import Collection
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from casemix.fitting.coefficients import Estimates
from casemix.fitting.cohort import Cohort
from casemix.fitting.design import EVERY_ROW, INTERCEPT_COLUMN, Column, Entries, entries, needs_fill, references
from casemix.fitting.hospitals import LEAST_SPREAD
from casemix.fitting.logistic import intercept_shift, with_intercept
from casemix.fitting.ridge import FOLDS, Part, ridge
from casemix.fitting.sample import patient_folds
from casemix.fitting.spec import Step, Term

MIN_ROWS_PER_LEVEL = 10
_ROWS_PER_PART = 100_000
# Where tuning starts: standard deviations of 0.5 for an effect, and 0.16 for a level's own slope.
_EFFECT_PENALTY, _SLOPE_PENALTY = 4.0, 40.0
# Keeps a term that is not shrunk finite under separation, and is otherwise too small to matter.
_SLIGHT_PENALTY = 0.01


class _Coding(NamedTuple):
    """How a term becomes columns: (coalesce(x, mean) - center) / scale, for each level in `used`."""

    columns: list[Column]
    used: NDArray
    references: list[int]
    mean: NDArray
    center: NDArray
    scale: NDArray

    def matrix(self, part: Entries) -> sparse.csr_array:
        x = np.where(np.isnan(part.x), self.mean[part.codes], part.x)
        return part._replace(x=(x - self.center[part.codes]) / self.scale[part.codes]).matrix()[:, self.used]


def shrink(
    step: Step, cohort: Cohort, risk: NDArray | None, rows: NDArray, w: NDArray, rejected: Collection[Column]
) -> Estimates:
    """Fit the step, less the `rejected` columns, on these rows of the cohort with the weights w.

    Hospital effects are columns of the fit that the estimates leave out, so that no hospital's excess is expected.
    """
    codings = {term: _coding(term, entries(term, cohort, risk, rows), w, rejected) for term in step.terms}
    columns = [INTERCEPT_COLUMN, *(c.columns[j] for c in codings.values() for j in c.used)]
    mean, center, scale = np.hstack(
        [[[0], [0], [1]], *(np.array([c.mean, c.center, c.scale])[:, c.used] for c in codings.values())]
    )

    facilities, facility = np.unique(cohort.facility.codes[rows], return_inverse=True)
    hospitals = len(facilities) if step.hospital_effects and len(facilities) > 1 else 0

    def part(own: NDArray) -> Part:
        blocks = [coding.matrix(entries(term, cohort, risk, rows[own])) for term, coding in codings.items()]
        if hospitals:
            blocks.append(Entries(len(own), [None] * hospitals, EVERY_ROW, facility[own], np.ones(len(own))).matrix())
        return Part(with_intercept(sparse.hstack(blocks, format="csr")), cohort.outcome[rows[own]], w[own])

    folds = max(FOLDS, ceil(len(rows) / _ROWS_PER_PART))
    fold = patient_folds(cohort, rows, folds)
    parts = [part(np.flatnonzero(fold == k)) for k in range(folds)]
    families, first = zip(*(_prior(term) for term, _ in columns), *[("", LEAST_SPREAD**-2)] * hospitals, strict=True)
    _, family = np.unique(families, return_inverse=True)
    is_hospital = np.arange(len(first)) >= len(columns)
    beta, penalty = ridge(parts, np.array(first), family, is_hospital)
    beta = _with_overall_level(parts, np.where(is_hospital, 0, beta))[~is_hospital]

    values = {
        "estimate": beta / scale,
        "center": np.where(center, center, np.nan),
        "fill": np.where([needs_fill(term, step) for term, _ in columns], mean, np.nan),
    }
    spreads = {name: size**-0.5 for name, size in zip(families, penalty, strict=True) if name}
    spreads |= {"hospitals (not in the risks)": penalty[-1] ** -0.5} if hospitals else {}
    found = Estimates(columns, values, w @ cohort.outcome[rows], spreads=spreads)
    return found.with_references([c.columns[j] for c in codings.values() for j in c.references])


def _with_overall_level(parts: list[Part], beta: NDArray) -> NDArray:
    """With the intercept at which expected equals observed."""
    log_odds, y, w = map(np.concatenate, zip(*((z @ beta, y, w) for z, y, w in parts), strict=True))
    return np.r_[beta[0] + intercept_shift(log_odds, y, w), beta[1:]]


def _prior(term: Term) -> tuple[str, float]:
    """The family whose penalty the term shares ("" if it is not shrunk), and where that penalty starts."""
    if not term.shrink:
        return "", _SLIGHT_PENALTY
    if term.by:
        return term.name, _SLOPE_PENALTY
    # A number has only one coefficient, which is too few to estimate a penalty of its own from.
    return "single numbers" if term.kind == "number" else term.name, _EFFECT_PENALTY


def _coding(term: Term, part: Entries, w: NDArray, rejected: Collection[Column]) -> _Coding:
    columns = [Column(term, level) for level in part.levels]
    known = ~np.isnan(part.x)
    x, codes, w = part.x[known], part.codes[known], w[part.rows][known]
    counts = np.bincount(codes, w, len(columns))
    used = counts >= (MIN_ROWS_PER_LEVEL if term.shrink else 1)
    used &= np.array([column not in rejected for column in columns], dtype=bool)
    left_out = references(columns, counts)
    used[left_out] = False
    mean, center, scale = np.zeros(len(columns)), np.zeros(len(columns)), np.ones(len(columns))
    if term.kind not in ("category", "flags"):
        # The levels of `by` share one center and scale, so that their slopes mean the same.
        variable = np.zeros(len(columns), dtype=int) if term.by else np.arange(len(columns))
        own = variable[codes]
        sizes = np.maximum(np.bincount(own, w, len(columns)), 1)
        mean = (np.bincount(own, w * x, len(columns)) / sizes)[variable]
        spread = np.sqrt(np.bincount(own, w * (x - mean[codes]) ** 2, len(columns)) / sizes)[variable]
        used &= spread > 1e-9 * np.abs(mean)
        # A yes or no stays as it is, like a flag: sparse, and shrunk the more the rarer it is.
        if term.by or ((x != 0) & (x != 1)).any():
            center, scale = mean, np.where(used, spread, 1)
    return _Coding(columns, np.flatnonzero(used), left_out, mean, center, scale)
