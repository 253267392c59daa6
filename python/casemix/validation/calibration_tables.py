"""Observed against expected events in groups of like risk, and the calibration curve on a grid."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from casemix.validation.calibration import smooth

TAIL = 0.025
BANDS = np.array([0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
GRID = np.r_[0.001, 0.002, 0.005, np.arange(1, 10) / 100, np.arange(4, 40) / 40]
SUPPORT = 10


def by_decile(outcome: NDArray, risk: NDArray, min_count: int = 0) -> pd.DataFrame:
    """A row for each tenth of the risks, named `1` to `10`, or `1-4` if merged. Ties stay together."""
    decile = np.quantile(risk, np.arange(1, 10) / 10).searchsorted(risk, "left")
    table = _tabulate(outcome, risk, decile, min_count)
    return table.rename(index=lambda s: f"{s.left + 1}-{s.right}" if s.length > 1 else f"{s.right}")


def by_band(outcome: NDArray, risk: NDArray, min_count: int = 0) -> pd.DataFrame:
    """A row for each band of risk, named such as `0.05-0.1`. A band includes its lower end."""
    table = _tabulate(outcome, risk, BANDS[1:-1].searchsorted(risk, "right"), min_count)
    return table.rename(index=lambda span: f"{BANDS[span.left]:g}-{BANDS[span.right]:g}")


def curve(outcome: NDArray, risk: NDArray) -> pd.Series:
    """The smoothed event rate, indexed by the risks of `curve_grid`."""
    grid = curve_grid(risk)
    return pd.Series(smooth(outcome, risk, grid).clip(0, 1), index=grid)


def curve_grid(risk: NDArray) -> NDArray:
    """Round risks with SUPPORT rows on either side, so that the curve's ends give away no one's risk."""
    below = np.sort(risk).searchsorted(GRID)
    return GRID[np.minimum(below, len(risk) - below) >= SUPPORT]


def hosmer_lemeshow(outcome: NDArray, risk: NDArray, in_sample: bool) -> tuple[float, float]:
    """The sum over deciles of (O - E)^2 / (E (1 - E/n)), and its p. Fitting costs two degrees of freedom."""
    table = by_decile(outcome, risk)
    gaps = (table.events - table.expected) ** 2
    # A decile of certain predictions has no variance: it adds nothing if they hold, and infinity if not.
    statistic = (gaps / (table.expected * (1 - table.mean_risk))).where(gaps > 0, 0).sum()
    return statistic, stats.chi2.sf(statistic, len(table) - 2 * in_sample)


def poisson_interval(events: int) -> tuple[float, float]:
    """Garwood's exact interval for the mean of a count."""
    return stats.gamma.ppf(TAIL, events) if events else 0, stats.gamma.isf(TAIL, events + 1)


def _binomial_interval(events: ArrayLike, others: ArrayLike) -> tuple[NDArray, NDArray]:
    """Clopper and Pearson's exact interval for a rate."""
    lower, upper = (
        stats.beta.ppf(TAIL, events, np.add(others, 1)),
        stats.beta.isf(TAIL, np.add(events, 1), others),
    )
    return np.nan_to_num(lower, nan=0), np.nan_to_num(upper, nan=1)


def _tabulate(outcome: NDArray, risk: NDArray, group: NDArray, min_count: int) -> pd.DataFrame:
    """`n`, `events`, `expected`, `mean_risk`, and `observed_rate` with its bounds, by span of groups."""
    n, events, expected = (np.bincount(group, weights) for weights in (None, outcome, risk))
    edges = _merged_edges(events, n - events, min_count)
    n, events, expected = (np.add.reduceat(counts, edges[:-1]) for counts in (n, events, expected))
    lower, upper = _binomial_interval(events, n - events)
    columns = {"n": n, "events": events, "expected": expected, "mean_risk": expected / n}
    rate = {"observed_rate": events / n, "lower_bound": lower, "upper_bound": upper}
    return pd.DataFrame(columns | rate, index=pd.IntervalIndex.from_breaks(edges, closed="left"))


def _merged_edges(events: NDArray, others: NDArray, min_count: int) -> list[int]:
    """Where to cut the groups so that each part has rows, and `min_count` events and non-events."""

    def suffices(part: slice) -> bool:
        counts = events[part].sum(), others[part].sum()
        return min(counts) >= min_count and max(counts) > 0

    edges = [0]
    for edge in range(1, len(events)):
        if suffices(slice(edges[-1], edge)) and suffices(slice(edge, None)):
            edges.append(edge)
    return [*edges, len(events)]
