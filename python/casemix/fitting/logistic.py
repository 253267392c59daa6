"""One logistic regression: maximum likelihood where it exists, and Firth's where not."""

import warnings
from dataclasses import dataclass

import numpy as np
import sklearn
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri
from sklearn.linear_model import LogisticRegression

from casemix.fitting.design import Matrix, dense

# A 95% Wald interval reaches this many standard errors to either side.
Z = -ndtri(0.025)
# The share of a column's variance that must be its own for it not to count as collinear.
OWN_VARIANCE = 1e-10
_MAX_STEPS = 200


@dataclass(frozen=True)
class Regression:
    """The fit of p columns, with the intercept first.

    estimates, covariance: (1 + p,) and (1 + p, 1 + p), zero for a column that is not used.
    used: (p,) false where a column is constant, or a combination of those before it.
    """

    estimates: NDArray
    covariance: NDArray
    used: NDArray[np.bool_]
    separated: bool

    def log_odds(self, x: Matrix) -> NDArray:
        return self.estimates[0] + x @ self.estimates[1:]


def regress(x: Matrix, y: NDArray, w: NDArray, start: NDArray | None = None) -> Regression:
    """Regress y (n,) on x (n, p) with positive frequency weights w (n,), starting at `start` (1 + p,)."""
    z, to_x, used = _standardised(x, w)
    y = y.astype(float)
    beta = np.zeros(z.shape[1])
    beta[0] = logit(w @ y / w.sum())
    if start is not None:
        kept = np.r_[True, used]
        warm = np.linalg.solve(to_x[kept], start[kept])
        if log_likelihood(z @ warm, y, w) > w @ y * beta[0] - w.sum() * np.logaddexp(0, beta[0]):
            beta = warm
    maximum = None if _has_one_sided_column(x, y, used) else _maximum_likelihood(z, y, w, beta)
    beta, covariance = maximum or _firth(z, y, w, beta)
    return Regression(to_x @ beta, to_x @ covariance @ to_x.T, used, separated=maximum is None)


def with_intercept(x: Matrix) -> Matrix:
    if sparse.issparse(x):
        return sparse.hstack([sparse.csr_array(np.ones((x.shape[0], 1))), x], format="csr")
    # Column by column in memory, which makes each later product several times faster.
    z = np.ones((len(x), 1 + x.shape[1]), order="F")
    z[:, 1:] = x
    return z


def information(z: Matrix, weights: NDArray) -> NDArray:
    """z' diag(weights) z."""
    return dense((z.T * weights) @ z)


def intercept_shift(log_odds: NDArray, y: NDArray, w: NDArray) -> float:
    """What to add to the log odds so that expected events equal observed."""
    observed = w @ y
    return brentq(lambda shift: w @ expit(log_odds + shift) - observed, -50, 50, xtol=1e-13)


def _standardised(x: Matrix, w: NDArray) -> tuple[Matrix, NDArray, NDArray[np.bool_]]:
    """z = [1, x] @ to_x, with independent columns of mean square 1, and which columns of x those are."""
    z = with_intercept(x)
    to_x = np.eye(z.shape[1])
    if isinstance(z, np.ndarray):
        # Subtracting the first row makes a constant column exactly zero, which subtracting the mean may not.
        z[:, 1:] -= x[0]
        to_x[0, 1:] = -x[0]
    gram = information(z, w) / w.sum()
    used = _independent(gram)
    scale = 1 / np.sqrt(gram.diagonal()[used])
    z = z if used.all() else z[:, used]
    if isinstance(z, np.ndarray):
        z *= scale
    else:
        z.data *= scale[z.indices]
    return z, to_x[:, used] * scale, used[1:]


def _independent(gram: NDArray) -> NDArray[np.bool_]:
    """Which columns are no combination of those before them: a Cholesky factorisation that skips the rest."""
    left = gram.copy()
    used = np.zeros(len(gram), dtype=bool)
    for j in range(len(gram)):
        used[j] = left[j, j] > OWN_VARIANCE * gram[j, j]
        if used[j]:
            left -= np.outer(left[j], left[j] / left[j, j])
    return used


def log_likelihood(log_odds: NDArray, y: NDArray, w: NDArray) -> float:
    return float(w @ (y * log_odds - np.logaddexp(0, log_odds)))


def _has_one_sided_column(x: Matrix, y: NDArray, used: NDArray) -> bool:
    """The commonest separation, and one that is cheap to see: a level or flag whose rows have one outcome."""
    outcomes = np.array([y, 1 - y])
    suspects = np.flatnonzero(used & (outcomes @ x == 0).any(axis=0))
    return bool((dense(x[:, suspects]) >= 0).all(axis=0).any())


def _maximum_likelihood(z: Matrix, y: NDArray, w: NDArray, start: NDArray) -> tuple[NDArray, NDArray] | None:
    """The estimates and their covariance, or None under separation.

    A solver's stopping rule cannot tell separation from slow convergence, but Newton's next step can. At a
    maximum it moves no row's log odds. Under separation it moves some rows towards their outcome, for ever,
    and none away.
    """
    solver = LogisticRegression(C=np.inf, solver="newton-cholesky", fit_intercept=False, warm_start=True)
    solver.coef_ = start[None].copy()
    with (
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        beta = solver.fit(z, y, w).coef_[0]
    for _ in range(_MAX_STEPS):
        p = expit(z @ beta)
        try:
            covariance = np.linalg.inv(information(z, w * p * (1 - p)))
        except np.linalg.LinAlgError:
            break
        step = covariance @ ((w * (y - p)) @ z)
        gain = (z @ step) * (2 * y - 1)
        if np.abs(gain).max() < 1e-7:
            return beta + step, covariance
        if not gain.min() < -1e-7 * gain.max():
            break
        beta = beta + step
    return None


def _firth(z: Matrix, y: NDArray, w: NDArray, beta: NDArray) -> tuple[NDArray, NDArray]:
    """Maximise log L + log det(information) / 2, then refit the intercept alone, as R's flic does.

    The penalty acts as h / 2 more events and h / 2 more non-events at a row of leverage h. The covariance is
    that of the data so augmented, as in R's logistf.
    """

    def penalised(beta: NDArray) -> tuple[float, NDArray, NDArray]:
        log_odds = z @ beta
        p = expit(log_odds)
        fisher = information(z, w * p * (1 - p))
        return log_likelihood(log_odds, y, w) + np.linalg.slogdet(fisher)[1] / 2, p, fisher

    best, p, fisher = penalised(beta)
    for _ in range(_MAX_STEPS):
        leverage = w * p * (1 - p) * (z * (np.linalg.inv(fisher) @ z.T).T).sum(axis=1)
        covariance = np.linalg.inv(information(z, (w + leverage) * p * (1 - p)))
        step = covariance @ ((w * (y - p) + leverage * (0.5 - p)) @ z)
        if np.abs(step).max() < 1e-9:
            break
        while not (trial := penalised(beta + step))[0] >= best - 1e-9:
            step /= 2
        beta, (best, p, fisher) = beta + step, trial
    return np.r_[beta[0] + intercept_shift(z @ beta, y, w), beta[1:]], covariance
