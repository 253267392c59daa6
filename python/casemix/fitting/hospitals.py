"""How far hospitals differ, which sets the penalty on their intercepts."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

# One bad hospital among many sound ones gives an estimate near 0.1, at which its own diagnoses absorb its excess.
LEAST_SPREAD = 0.3


def hospital_spread(effects: NDArray, information: NDArray) -> float:
    """The standard deviation of the hospitals' true intercepts, by maximum likelihood, or LEAST_SPREAD if larger.

    effects, information: each hospital's intercept as its own rows alone would have it, and one over its variance.
    """

    def deviance(spread: float) -> float:
        weights = 1 / (spread**2 + 1 / information)
        return weights @ (effects - np.average(effects, weights=weights)) ** 2 - np.log(weights).sum()

    return max(LEAST_SPREAD, minimize_scalar(deviance, bounds=(0.001, 3)).x)
