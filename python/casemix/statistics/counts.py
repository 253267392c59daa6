"""What is stored goes into git, so none of it may rest on a few patients."""

import numpy as np
from numpy.typing import NDArray

MIN_COUNT = 5


def fewest(outcome: NDArray) -> int:
    """The events or the non-events, whichever are fewer."""
    return int(np.bincount(outcome, minlength=2).min())
