"""Sparse logistic regression with ridge penalties that it tunes itself.

It minimises -log L + sum(penalty * beta^2) / 2. A penalty is the precision of a normal prior, so it does not
depend on the number of rows and can be tuned on some of them. Each family of columns has its own: empirical
Bayes sets their ratios, and cross-validation their overall size. The hospitals' penalty is apart from both.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu
from scipy.special import expit, logit

from casemix.fitting.cohort import SEED
from casemix.fitting.hospitals import hospital_spread
from casemix.fitting.logistic import log_likelihood

FOLDS = 3
MULTIPLIERS = (1.0, 0.5, 2.0, 4.0)
_BAYES_ROUNDS = 4
_PROBES = 32


class Part(NamedTuple):
    """Some patients' rows, with the intercept first in z. A matrix kept in parts is never copied whole."""

    z: sparse.csr_array
    y: NDArray
    w: NDArray


def ridge(parts: list[Part], first: NDArray, family: NDArray, is_hospital: NDArray) -> tuple[NDArray, NDArray]:
    """The (p,) estimates on all parts, and the (p,) penalties, for which the first parts are the folds.

    first: (p,) the penalties at which tuning starts.
    family: (p,) numbers shared by the columns that share a penalty; 0 where it stays as it is.
    is_hospital: (p,) marks the hospitals' intercepts, whose family is 0.
    """
    folds = parts[:FOLDS]
    beta = np.zeros(len(first))
    beta[0] = logit(sum(w @ y for _, y, w in folds) / sum(w.sum() for _, _, w in folds))
    beta = _minimise(folds, first, beta, _inverse(_information(folds, beta, is_hospital), first), tolerance=10)

    gram, penalty = _information(folds, beta, is_hospital), first
    inverse = _inverse(gram, penalty)
    for _ in range(_BAYES_ROUNDS):
        penalty = _empirical_bayes(penalty, first, family, beta, inverse)
        if is_hospital.any():
            penalty[is_hospital] = hospital_spread(*_unshrunk(folds, beta, is_hospital)) ** -2
        inverse = _inverse(gram, penalty)
        beta = _minimise(folds, penalty, beta, inverse)
    choices = [np.where(family, penalty * multiplier, penalty) for multiplier in MULTIPLIERS]
    penalty = max(choices, key=lambda choice: _cross_validate(folds, choice, beta, inverse))

    return _minimise(parts, penalty, beta, _inverse(gram * len(parts) / FOLDS, penalty), tolerance=1e-6), penalty


def _unshrunk(parts: list[Part], beta: NDArray, chosen: NDArray) -> tuple[NDArray, NDArray]:
    """For the chosen indicators that have rows: the estimate after one step without a penalty, and its information."""
    score, information = np.zeros((2, len(beta)))
    for z, y, w in parts:
        p = expit(z @ beta)
        score += (w * (y - p)) @ z
        information += (w * p * (1 - p)) @ z
    chosen = chosen & (information > 0)
    return beta[chosen] + score[chosen] / information[chosen], information[chosen]


def _empirical_bayes(
    penalty: NDArray, first: NDArray, family: NDArray, beta: NDArray, inverse: LinearOperator
) -> NDArray:
    """MacKay's update: a family's effective number of parameters over their sum of squares.

    A column counts as 1 - penalty * inverse_jj parameters, and random probes estimate that diagonal
    (Hutchinson). Two made-up columns at the first penalty steady a family that has little data.
    """
    probes = np.random.default_rng(SEED).choice([-1.0, 1.0], (len(beta), _PROBES)) * np.sqrt(penalty)[:, None]
    effective = np.bincount(family, 1 - np.mean(probes * (inverse @ probes), axis=1)).clip(0)
    squares = np.bincount(family, beta**2)
    return np.where(family, (effective[family] + 2) / (squares[family] + 2 / first), penalty)


def _cross_validate(folds: list[Part], penalty: NDArray, start: NDArray, inverse: LinearOperator) -> float:
    """The log likelihood of each fold under the fit of the others, summed."""
    return sum(
        log_likelihood(z @ _minimise(folds[:k] + folds[k + 1 :], penalty, start, inverse), y, w)
        for k, (z, y, w) in enumerate(folds)
    )


def _information(parts: list[Part], beta: NDArray, is_hospital: NDArray) -> sparse.csc_array:
    """Less the entries between a hospital and the other columns, which would make its factors dense."""
    gram = sparse.csr_array((len(beta), len(beta)))
    for z, _, w in parts:
        p = expit(z @ beta)
        gram += z.T @ (sparse.diags_array(w * p * (1 - p)) @ z)
    others = sparse.diags_array(1.0 * ~is_hospital)
    return others @ gram @ others + sparse.diags_array(is_hospital * gram.diagonal())


def _inverse(gram: sparse.csc_array, penalty: NDArray) -> LinearOperator:
    """(gram + diag(penalty))^-1. Levels nest, so in a minimum-degree order the factors stay sparse."""
    matrix = (gram + sparse.diags_array(penalty)).tocsc()
    factors = splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return LinearOperator(matrix.shape, factors.solve, matmat=factors.solve, dtype=float)


def _minimise(
    parts: list[Part], penalty: NDArray, beta: NDArray, inverse: LinearOperator, tolerance: float = 0.1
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
