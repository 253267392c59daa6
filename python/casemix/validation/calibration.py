"""Do as many die as the risks say? A line and a smooth curve of the outcome on the risk."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from casemix.fitting.logistic import intercept_shift, regress

SPAN = 1 / 4
NEAREST_TO_CERTAIN = 1e-12
UNDEFINED = (np.nan, np.nan)

Estimate = tuple[float, float]  # a value and its standard error


def finite_log_odds(risk: NDArray) -> NDArray:
    """Log odds in which a risk of 0 or 1 is very nearly certain, so that its row can stay."""
    return logit(np.clip(risk, NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))


def calibration_line(outcome: NDArray, log_odds: NDArray, weights: NDArray | None = None) -> tuple[Estimate, Estimate]:
    """The a and b of logit P(event) = a + b * log_odds; undefined unless events and non-events overlap."""
    events, others = log_odds[outcome == 1], log_odds[outcome == 0]
    if not (len(events) and len(others) and events.min() < others.max() and others.min() < events.max()):
        return UNDEFINED, UNDEFINED
    line = regress(log_odds[:, None], outcome, _or_ones(weights, outcome), start=np.array([0.0, 1.0]))
    if line.separated or not line.used.all():
        return UNDEFINED, UNDEFINED
    intercept, slope = zip(line.estimates, np.sqrt(line.covariance.diagonal()), strict=True)
    return intercept, slope


def calibration_in_the_large(outcome: NDArray, log_odds: NDArray, weights: NDArray | None = None) -> Estimate:
    """The a of logit P(event) = a + log_odds, which makes the expected events equal the observed."""
    if not 0 < outcome.sum() < len(outcome):
        return UNDEFINED
    weights = _or_ones(weights, outcome)
    shift = intercept_shift(log_odds, outcome, weights)
    risk = expit(shift + log_odds)
    return shift, (weights @ (risk * (1 - risk))) ** -0.5


def smooth(outcome: NDArray, risk: NDArray, at: NDArray, weights: NDArray | None = None) -> NDArray:
    """The calibration curve at the risks `at`, NaN beyond those seen: R's lowess(f = 1/4, iter = 0).

    Like R, it fits only at risks a hundredth of the range apart and interpolates, which makes it fast.
    """
    weights = _or_ones(weights, outcome)
    risks, position = np.unique(risk, return_inverse=True)
    rows = np.bincount(position, weights)
    rates = np.bincount(position, weights * outcome) / rows
    ordered = np.repeat(risks, rows.astype(np.intp))
    anchors = _anchors(risks)
    fitted = [_local_line(risks, rates, rows, anchor, _bandwidth(ordered, anchor)) for anchor in anchors]
    return np.interp(at, anchors, fitted, left=np.nan, right=np.nan)


def _anchors(risks: NDArray) -> NDArray:
    """Of sorted distinct risks: the first, then each time the last within a hundredth of the range."""
    gap, chosen = (risks[-1] - risks[0]) / 100, [0]
    while (last := chosen[-1]) < len(risks) - 1:
        chosen.append(max(last + 1, int(risks.searchsorted(risks[last] + gap, "right")) - 1))
    return risks[chosen]


def _bandwidth(ordered: NDArray, anchor: float) -> float:
    """The distance from the anchor that takes in the nearest SPAN of the rows."""
    width = min(len(ordered), max(2, int(SPAN * len(ordered)))) - 1
    starts = range(len(ordered) - width - 1)
    start = bisect_left(starts, True, key=lambda i: anchor - ordered[i] <= ordered[i + width + 1] - anchor)
    return max(anchor - ordered[start], ordered[start + width] - anchor)


def _local_line(risks: NDArray, rates: NDArray, rows: NDArray, anchor: float, bandwidth: float) -> float:
    """The height at the anchor of a line through the rates within the bandwidth, under tricube weights."""
    near = slice(risks.searchsorted(anchor - bandwidth), risks.searchsorted(anchor + bandwidth, "right"))
    x, y = risks[near] - anchor, rates[near]
    weights = rows[near] * (1 - np.abs(x / (bandwidth or 1)) ** 3) ** 3
    weights /= weights.sum()
    center = weights @ x
    variance = weights @ (x - center) ** 2
    # Risks that hardly differ cannot carry a slope; the cut-off is R's.
    is_flat = variance <= ((risks[-1] - risks[0]) / 1000) ** 2
    slope = 0 if is_flat else weights @ ((x - center) * y) / variance
    return float(weights @ y - slope * center)


def _or_ones(weights: NDArray | None, outcome: NDArray) -> NDArray:
    return np.ones(len(outcome)) if weights is None else weights
