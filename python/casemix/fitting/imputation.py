"""Multiple imputation by chained equations, and Rubin's rules for pooling the fits."""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, solve_triangular
from sklearn.base import BaseEstimator
from sklearn.impute import IterativeImputer

from casemix.fitting.cohort import SEED
from casemix.fitting.logistic import with_intercept

IMPUTATIONS = 5
ROUNDS = 5


class _PosteriorDraw(BaseEstimator):
    """A linear regression with parameters drawn from their posterior, like the `norm` method of R's mice.

    The imputer's default draws only the residuals, so that its imputations are too much alike. It is also
    several times slower.
    """

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random

    def __sklearn_clone__(self) -> Self:
        # A copy of the generator would repeat the same draws for every column.
        return self

    def fit(self, x: NDArray, y: NDArray) -> Self:
        """The prior expects standardised predictors to explain half the variance between them.

        Without it, a test that few rows have would be imputed as an exact function of the outcome.
        """
        z, ridge = with_intercept(x), x.shape[1]
        root = np.linalg.cholesky(z.T @ z + ridge * np.eye(z.shape[1]))
        mode = cho_solve((root, True), y @ z)
        squares = np.sum((y - z @ mode) ** 2) + ridge * mode @ mode + 1
        self.sigma_ = np.sqrt(squares / self.random.chisquare(len(y) + 1))
        self.beta_ = mode + self.sigma_ * solve_triangular(root.T, self.random.standard_normal(len(mode)))
        return self

    def predict(self, x: NDArray, return_std: bool = True) -> tuple[NDArray, NDArray]:
        return self.beta_[0] + x @ self.beta_[1:], np.full(len(x), self.sigma_)


def impute(x: NDArray, y: NDArray) -> list[NDArray]:
    """Completed copies of x (n, p), in which each column varies. The outcome y (n,) is a predictor."""
    center, scale = np.nanmean(x, axis=0), np.nanstd(x, axis=0)
    known = np.column_stack([(x - center) / scale, y - y.mean()])
    draw = _PosteriorDraw(np.random.default_rng(SEED))

    def complete(seed: int) -> NDArray:
        imputer = IterativeImputer(draw, sample_posterior=True, max_iter=ROUNDS, skip_complete=True, random_state=seed)
        return np.where(np.isnan(x), imputer.fit_transform(known)[:, :-1] * scale + center, x)

    return [complete(SEED + i) for i in range(IMPUTATIONS)]


def rubin(estimates: NDArray, variances: NDArray, complete_df: float) -> tuple[NDArray, NDArray]:
    """The (p,) standard errors and degrees of freedom of the mean of (m, p) estimates.

    complete_df: the rows less the parameters, for the small-sample formula of Barnard and Rubin 1999.
    """
    m = len(estimates)
    between = (1 + 1 / m) * estimates.var(axis=0, ddof=1)
    total = variances.mean(axis=0) + between
    missing_share = between / total
    observed_df = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - missing_share)
    return np.sqrt(total), 1 / (missing_share**2 / (m - 1) + 1 / observed_df)
