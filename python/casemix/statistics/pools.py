"""Strata: a level with enough events stands alone, and the others are pooled by their event rate."""

import numpy as np
from numpy.typing import NDArray

LOW, MIDDLE, HIGH = "pooled_low", "pooled_middle", "pooled_high"
# The stratum of the level "", where that stands alone.
MISSING = "missing"


def pool_levels(levels: list[str], rows: NDArray, events: NDArray, min_events: int) -> dict[str | None, str]:
    """The stratum of each level that has rows, and under None that of any other level.

    rows, events: (len(levels),) counts. Every stratum that results has both outcomes, if the whole has.
    """
    seen = rows > 0
    names, rows, events = np.array(levels, dtype=object)[seen], rows[seen], events[seen]
    rates = events / rows
    alone = (events >= max(min_events, 1)) & (events < rows)
    strata = np.where(names == "", MISSING, names)
    if alone.all():
        unseen = strata[np.argsort(rates, kind="stable")[len(rates) // 2]]
        return {**dict(zip(names, strata, strict=True)), None: unseen}

    median, upper_quartile = np.percentile(rates[~alone], [50, 75])
    strata[~alone] = np.select([rates > upper_quartile, rates >= median], [HIGH, MIDDLE], LOW)[~alone]
    unseen = MIDDLE

    def can_fit(stratum: str) -> bool:
        return 0 < events[strata == stratum].sum() < rows[strata == stratum].sum()

    for pool in LOW, HIGH:
        if not can_fit(pool):
            strata[strata == pool] = MIDDLE
    if not can_fit(MIDDLE):
        neighbours = [pool for pool in (LOW, HIGH) if can_fit(pool)]
        # With no pool left to join, the levels join the stratum that is nearest in rate.
        distance = np.abs(rates[alone] - rates[~alone].mean())
        unseen = neighbours[0] if neighbours else strata[alone][distance.argmin()]
        strata[strata == MIDDLE] = unseen
    return {**dict(zip(names, strata, strict=True)), None: unseen}
