"""Strata: a level with enough events stands alone, and the others are pooled by their event rate."""

import numpy as np
from numpy.typing import NDArray

from casemix.fitting.cohort import Cohort
from casemix.fitting.counts import MIN_COUNT
from casemix.fitting.design import levels_of
from casemix.fitting.fitted import UNSTRATIFIED, Fit
from casemix.fitting.spec import Step, Strata

POOLS = LOW, MIDDLE, HIGH = "pooled_low", "pooled_middle", "pooled_high"
# The name of the stratum of missing values, if they have enough events for one of their own.
MISSING = "missing"


def learn_pools(by: Strata, cohort: Cohort, w: NDArray) -> dict[str | None, str]:
    """The stratum of each level that has MIN_COUNT rows or more, by the weights w (n,). The key None is for the rest.

    A rarer level is not listed, since its pool (low, middle or high) would reveal how its few patients fared.
    Every stratum that results has both outcomes, if the whole has.
    """
    levels, codes = levels_of(cohort, by.variable)
    rows, events = (np.bincount(codes, counts, len(levels)) for counts in (w, w * cohort.outcome))
    names, rows, events = (array[rows > 0] for array in (np.array(levels, dtype=object), rows, events))
    rates = events / rows
    named = rows >= MIN_COUNT
    alone = named & (events >= max(by.min_events, 1)) & (events < rows)
    strata = np.where(names == "", MISSING, names)
    if alone.all():
        unseen = strata[np.argsort(rates, kind="stable")[len(rates) // 2]]
        return {**dict(zip(names, strata, strict=True)), None: unseen}

    median, upper_quartile = np.percentile(rates[~alone], [50, 75])
    strata[~alone] = np.select([rates > upper_quartile, rates >= median], [HIGH, MIDDLE], LOW)[~alone]
    strata[~named] = unseen = MIDDLE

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
    return {**dict(zip(names[named], strata[named], strict=True)), None: unseen}


def stratum_of_rows(step: Step, fit: Fit, cohort: Cohort) -> tuple[list[str], NDArray]:
    """The step's strata, and (n,) each row's place among them."""
    if not step.strata:
        return [UNSTRATIFIED], np.zeros(len(cohort), dtype=np.intp)
    pools = fit.pools[step.number]
    strata = sorted(set(pools.values()))
    place = {stratum: i for i, stratum in enumerate(strata)}
    levels, codes = levels_of(cohort, step.strata.variable)
    return strata, np.array([place[pools.get(level, pools[None])] for level in levels])[codes]


def rows_by_stratum(step: Step, fit: Fit, cohort: Cohort, w: NDArray) -> dict[str, NDArray]:
    """The places in the cohort of each stratum's rows that have a positive weight in w (n,)."""
    strata, stratum = stratum_of_rows(step, fit, cohort)
    rows = np.flatnonzero(w > 0)
    # Small integers sort in linear time.
    stratum = stratum[rows].astype(np.min_scalar_type(len(strata)))
    ends = np.bincount(stratum).cumsum()
    return dict(zip(strata, np.split(rows[stratum.argsort(kind="stable")], ends[:-1]), strict=True))
