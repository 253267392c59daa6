"""Suppression of small counts in seeds, which go into git, and in messages, which go into logs."""

import numpy as np
from numpy.typing import NDArray

MIN_COUNT = 5


def fewest(outcome: NDArray) -> int:
    """The events or the non-events, whichever are fewer."""
    return int(np.bincount(outcome, minlength=2).min())


def shown(count: int) -> str:
    return f"under {MIN_COUNT}" if 0 < count < MIN_COUNT else f"{count:,}"


def shown_rate(outcome: NDArray) -> float:
    """NaN if the events or the non-events are few."""
    return float(outcome.mean()) if fewest(outcome) >= MIN_COUNT else np.nan
