"""Tests of groups of columns, as log p-values, which keep their order where the p-values would underflow."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_ndtr
from scipy.stats import chi2

from casemix.fitting.logistic import OWN_VARIANCE, Regression, information, with_intercept
from casemix.fitting.sample import Sample


def score_tests(sample: Sample, model: list[int], found: Regression, groups: list[list[int]]) -> NDArray:
    """(len(groups),) Rao's test of adding each group to the columns `model`, of which `found` is the fit.

    With the gradient u and information I, for a group g and the model m, the statistic is s' V^-1 s, where
    s = u_g - I_gm I_mm^-1 u_m and V = I_gg - I_gm I_mm^-1 I_mg. At a maximum u_m is zero; keeping it makes
    the test hold at Firth's estimates too.
    """
    p = expit(found.log_odds(sample.x[:, model]))
    z = with_intercept(sample.x)
    fisher = information(z, sample.w * p * (1 - p))
    # Unit diagonals, so that one tolerance fits every column.
    scale = 1 / np.sqrt(np.maximum(fisher.diagonal(), np.finfo(float).tiny))
    fisher, score = fisher * scale * scale[:, None], (sample.w * (sample.y - p)) @ z * scale
    inside = np.r_[0, np.array(model, dtype=int)[found.used] + 1]
    explained = np.linalg.solve(fisher[np.ix_(inside, inside)], fisher[inside])
    score, variance = score - score[inside] @ explained, fisher - fisher[:, inside] @ explained
    return _log_p_values(score[1:], variance[1:, 1:], groups)


def wald_tests(model: list[int], found: Regression, groups: list[list[int]]) -> NDArray:
    """(len(groups),) Wald's test of dropping each group from the columns `model`."""
    scale = 1 / np.sqrt(np.where(found.used, found.covariance.diagonal()[1:], np.inf))
    correlation = found.covariance[1:, 1:] * scale * scale[:, None]
    places = [[model.index(j) for j in group] for group in groups]
    return _log_p_values(found.estimates[1:] * scale, correlation, places)


def _log_p_values(values: NDArray, variance: NDArray, groups: list[list[int]]) -> NDArray:
    """The chi-squared test of each group's values, with the rank of their variance as degrees of freedom."""
    statistics, ranks = np.zeros((2, len(groups)))
    for i, group in enumerate(groups):
        sizes, directions = np.linalg.eigh(variance[np.ix_(group, group)])
        own = sizes > OWN_VARIANCE
        statistics[i], ranks[i] = np.sum((values[group] @ directions[:, own]) ** 2 / sizes[own]), own.sum()
    log_p = chi2.logsf(statistics, np.maximum(ranks, 1))
    # Past what a float holds, the statistic alone decides.
    return np.where(np.isfinite(log_p), log_p, log_ndtr(-np.sqrt(statistics)))
