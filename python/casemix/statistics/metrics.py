"""How well risks predict an outcome."""

import numpy as np
from numpy.typing import NDArray


def concordance(outcome: NDArray, score: NDArray, weights: NDArray | None = None) -> float:
    """P(an event scores above a non-event), ties counting half; NaN without both. Weights are frequencies."""
    if weights is not None:
        outcome, score = (np.repeat(x, np.asarray(weights, dtype=np.intp)) for x in (outcome, score))
    events, others = score[outcome == 1], score[outcome == 0]
    return float(_share_below(np.sort(events), others).mean()) if len(events) and len(others) else np.nan


def _share_below(scores: NDArray, others: NDArray) -> NDArray:
    """For each score, the share of `others` that lie below it, ties counting half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")) / (2 * len(others))
