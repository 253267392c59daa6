"""A logistic model whose many small effects share strength through ridge penalties.

It minimises -log L + sum(penalty * beta^2) / 2, with numbers standardised. A penalty is the precision of a
normal prior, so it does not depend on the number of rows and can be tuned on some of them. Each shrunk term
has its own: empirical Bayes sets their ratios, and cross-validation by patient their overall size.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu
from scipy.special import expit, logit

from casemix.statistics.cohort import SEED, Cohort
from casemix.statistics.design import (
    INTERCEPT_COLUMN,
    Column,
    Estimates,
    deal_patients,
    entries,
    needs_fill,
    references,
)
from casemix.statistics.logistic import intercept_shift, log_likelihood, with_intercept
from casemix.statistics.spec import Step, Term

MIN_ROWS_PER_LEVEL = 10
FOLDS = 3
MULTIPLIERS = (1.0, 0.5, 2.0, 4.0)
_ROWS_PER_PART = 100_000
_BAYES_ROUNDS = 4
# Where tuning starts: standard deviations of 0.5 for an effect, and 0.16 for a slope's departure.
_EFFECT_PENALTY, _SLOPE_PENALTY = 4.0, 40.0
# Keeps the terms that are not shrunk finite under separation, and is otherwise too small to matter.
_SLIGHT_PENALTY = 0.01


class _Part(NamedTuple):
    """Some patients' rows. The matrix is built and kept in parts, so that it is never copied whole."""

    z: sparse.csr_array
    y: NDArray
    w: NDArray


class _Coding(NamedTuple):
    """How a term becomes columns: (x - center) / scale, for each level that is `used`."""

    columns: list[Column]
    used: NDArray
    references: list[int]
    center: NDArray
    scale: NDArray


def shrink(
    step: Step,
    cohort: Cohort,
    risk: NDArray | None,
    rows: NDArray,
    w: NDArray,
    rejected: Collection[Column],
) -> Estimates:
    """Fit the step, less the `rejected` columns, on these rows of the cohort with the weights w."""
    codings = {term: _coding(term, cohort, risk, rows, w, rejected) for term in step.terms}

    def part(own: NDArray) -> _Part:
        blocks = [_block(term, coding, cohort, risk, rows[own]) for term, coding in codings.items()]
        return _Part(with_intercept(sparse.hstack(blocks, format="csr")), cohort.outcome[rows[own]], w[own])

    hands = max(FOLDS, -(-len(rows) // _ROWS_PER_PART))
    hand = deal_patients(cohort, rows, hands)
    parts = [part(np.flatnonzero(hand == k)) for k in range(hands)]
    columns = [INTERCEPT_COLUMN, *(c.columns[j] for c in codings.values() for j in c.used)]
    penalty, beta, gram = _tune(parts[:FOLDS], columns)
    beta = _minimise(parts, penalty, beta, _inverse(gram * hands / FOLDS, penalty), tolerance=1e-6)
    beta[0] += intercept_shift(
        *map(np.concatenate, zip(*((z @ beta, y, w) for z, y, w in parts), strict=True))
    )

    center = np.concatenate([[0], *(c.center[c.used] for c in codings.values())])
    scale = np.concatenate([[1], *(c.scale[c.used] for c in codings.values())])
    center = np.where([column.is_indicator for column in columns], np.nan, center)
    fill = np.where([needs_fill(term, step) for term, _ in columns], center, np.nan)
    spreads = {term.name: size**-0.5 for (term, _), size in zip(columns, penalty, strict=True) if term.shrink}
    values = {"estimate": beta / scale, "center": center, "fill": fill}
    found = Estimates(columns, values, w @ cohort.outcome[rows], spreads=spreads)
    return found.with_references([c.columns[j] for c in codings.values() for j in c.references])


def _coding(
    term: Term, cohort: Cohort, risk: NDArray | None, rows: NDArray, w: NDArray, rejected: Collection[Column]
) -> _Coding:
    part = entries(term, cohort, risk, rows)
    columns = [Column(term, level) for level in part.levels]
    known = ~np.isnan(part.x)
    x, codes, w = part.x[known], part.codes[known], w[part.rows][known]
    counts = np.bincount(codes, w, len(columns))
    used = counts >= (MIN_ROWS_PER_LEVEL if term.shrink else 1)
    left_out = references(columns, counts)
    used[left_out] = False
    used &= np.array([column not in rejected for column in columns], dtype=bool)
    center, scale = np.zeros(len(columns)), np.ones(len(columns))
    if term.kind not in ("category", "flags"):
        # The levels of `by` share one center and scale, so that their slopes are alike in meaning.
        variable = np.zeros(len(columns), dtype=int) if term.by else np.arange(len(columns))

        def mean(of: NDArray) -> NDArray:
            totals, sizes = (np.bincount(variable[codes], v, len(columns)) for v in (w * of, w))
            return (totals / np.maximum(sizes, 1))[variable]

        center = mean(x)
        scale = np.sqrt(mean((x - center[codes]) ** 2))
        used &= scale > 1e-9 * np.abs(center)
    return _Coding(columns, np.flatnonzero(used), left_out, center, np.where(used, scale, 1))


def _block(
    term: Term, coding: _Coding, cohort: Cohort, risk: NDArray | None, rows: NDArray
) -> sparse.csr_array:
    part = entries(term, cohort, risk, rows)
    standard = np.nan_to_num((part.x - coding.center[part.codes]) / coding.scale[part.codes])
    return part._replace(x=standard).matrix()[:, coding.used]


def _tune(folds: list[_Part], columns: list[Column]) -> tuple[NDArray, NDArray, sparse.csc_array]:
    """Each column's penalty, with estimates and an information matrix from which to go on."""
    shrunk = np.array([column.term.shrink for column in columns])
    _, term = np.unique([column.term.name for column in columns], return_inverse=True)
    first = np.array([_SLOPE_PENALTY if column.term.by else _EFFECT_PENALTY for column in columns])
    penalty = np.where(shrunk, first, _SLIGHT_PENALTY)
    beta = np.zeros(len(columns))
    beta[0] = logit((sum(w @ y for _, y, w in folds)) / sum(w.sum() for _, _, w in folds))
    beta = _minimise(folds, penalty, beta, _inverse(_information(folds, beta), penalty), tolerance=10)

    gram = _information(folds, beta)
    probes = np.random.default_rng(SEED).choice([-1.0, 1.0], (len(columns), 32))
    inverse = _inverse(gram, penalty)
    for _ in range(_BAYES_ROUNDS):
        # MacKay's update: the effective number of a term's parameters, by Hutchinson's estimate of a trace,
        # over their sum of squares. Two made-up levels at the first penalty steady a term with little data.
        scaled = probes * np.sqrt(penalty)[:, None]
        effective = np.bincount(term, 1 - np.mean(scaled * (inverse @ scaled), axis=1)).clip(0)
        penalty = np.where(
            shrunk, (effective[term] + 2) / (np.bincount(term, beta**2)[term] + 2 / first), penalty
        )
        inverse = _inverse(gram, penalty)
        beta = _minimise(folds, penalty, beta, inverse)

    penalties = [np.where(shrunk, penalty * multiplier, penalty) for multiplier in MULTIPLIERS]
    likelihoods = np.zeros(len(penalties))
    for k, (z, y, w) in enumerate(folds):
        training, trial = folds[:k] + folds[k + 1 :], beta
        for i, candidate in enumerate(penalties):
            trial = _minimise(training, candidate, trial, inverse)
            likelihoods[i] += log_likelihood(z @ trial, y, w)
    return penalties[likelihoods.argmax()], beta, gram


def _information(parts: list[_Part], beta: NDArray) -> sparse.csc_array:
    return sum(z.T @ (sparse.diags_array(w * _variance(z @ beta)) @ z) for z, _, w in parts)


def _variance(log_odds: NDArray) -> NDArray:
    return expit(log_odds) * expit(-log_odds)


def _inverse(gram: sparse.csc_array, penalty: NDArray) -> LinearOperator:
    """(gram + diag(penalty))^-1. Levels nest, so the factors are nearly as sparse as the matrix."""
    matrix = (gram + sparse.diags_array(penalty)).tocsc()
    factors = splu(matrix, diag_pivot_thresh=0, options={"SymmetricMode": True})
    return LinearOperator(matrix.shape, factors.solve, matmat=factors.solve, dtype=float)


def _minimise(
    parts: list[_Part], penalty: NDArray, beta: NDArray, inverse: LinearOperator, tolerance: float = 0.1
) -> NDArray:
    """Newton's method, until a step promises less than `tolerance` in log likelihood.

    Conjugate gradients find each step, and need few products since `inverse` is near the Hessian's own.
    """

    def loss(beta: NDArray) -> float:
        return penalty @ beta**2 / 2 - sum(log_likelihood(z @ beta, y, w) for z, y, w in parts)

    def newton_step(beta: NDArray) -> tuple[NDArray, float]:
        descent, curvatures = -penalty * beta, []
        for z, y, w in parts:
            p = expit(z @ beta)
            descent += (w * (y - p)) @ z
            curvatures.append((z, w * p * (1 - p)))
        hessian = LinearOperator(
            inverse.shape, lambda v: penalty * v + sum((h * (z @ v)) @ z for z, h in curvatures), dtype=float
        )
        step, _ = cg(hessian, descent, M=inverse, rtol=0.01, maxiter=10)
        return step, step @ descent / 2

    best = loss(beta)
    for _ in range(100):
        step, promise = newton_step(beta)
        if promise < tolerance:
            return beta + step
        while (trial := loss(beta + step)) > best:
            step /= 2
        beta, best = beta + step, trial
    return beta
