"""Do events score above non-events? The c-statistic and its standard errors."""

import numpy as np
from numpy.typing import NDArray


def concordance(outcome: NDArray, score: NDArray, weights: NDArray | None = None) -> float:
    """P(an event scores above a non-event), ties counting half; NaN without both. Weights are frequencies."""
    events, others = (
        score[rows] if weights is None else score.repeat((weights * rows).astype(np.intp, copy=False))
        for rows in (outcome == 1, outcome == 0)
    )
    return float(_share_below(np.sort(events), others).mean()) if len(events) and len(others) else np.nan


def placements(outcome: NDArray, score: NDArray) -> NDArray:
    """(n,) each row's share of concordant pairs. Either class's mean is the c-statistic (DeLong 1988)."""
    is_event, shares = outcome == 1, np.full(len(score), np.nan)
    if 0 < is_event.sum() < len(score):
        shares[is_event] = _share_below(score[is_event], score[~is_event])
        shares[~is_event] = 1 - _share_below(score[~is_event], score[is_event])
    return shares


def hanley_mcneil_error(c: float, events: int, others: int) -> float:
    """The standard error of a c-statistic from the counts alone (Hanley and McNeil 1982)."""
    pairs = (events - 1) * (c / (2 - c) - c**2) + (others - 1) * (2 * c**2 / (1 + c) - c**2)
    return np.sqrt((c * (1 - c) + pairs) / (events * others)) if events and others else np.nan


def _share_below(scores: NDArray, others: NDArray) -> NDArray:
    """For each score, the share of `others` that lie below it, ties counting half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")) / (2 * len(others))
