"""Log odds from a Fit's plain rows, by the formula that SQL also follows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from casemix.fitting.cohort import Cohort
from casemix.fitting.design import entries
from casemix.fitting.fitted import INTERCEPT, Fit
from casemix.fitting.pools import stratum_of_rows
from casemix.fitting.spec import Step

_DEFAULTS = {"center": 0.0, "scale": 1.0, "fill": np.nan}


def step_log_odds(fit: Fit, step: Step, cohort: Cohort, risk: NDArray | None) -> NDArray:
    """(n,) NaN where the step was not reached, or was not fitted. `risk` is that of the step before."""
    table = fit.coefficients[fit.coefficients["step"] == step.number]
    if table.empty:
        return np.full(len(cohort), np.nan)
    strata, stratum = stratum_of_rows(step, fit, cohort)
    own_stratum = pd.Index(strata).get_indexer(table["stratum"])
    center, scale, fill = (
        table[name].astype(float).fillna(default).to_numpy() if name in table else np.full(len(table), default)
        for name, default in _DEFAULTS.items()
    )
    slope = table["estimate"].to_numpy(dtype=float) / scale
    names = table["term"].to_numpy()
    levels = table["level"].to_numpy(dtype=object, na_value=None)

    intercepts = np.zeros(len(strata))
    intercepts[own_stratum[names == INTERCEPT]] = slope[names == INTERCEPT]
    total = intercepts[stratum]
    for term in step.terms:
        own = np.flatnonzero(names == term.name)
        if not own.size:
            continue
        if term.kind == "values":
            # Take just the fitted tests. One that no row has now still adds its fill value.
            cohort = cohort.with_items(term.name, list(dict.fromkeys(levels[own])))
        part = entries(term, cohort, risk)
        place = {level: j for j, level in enumerate(part.levels)}
        own = own[[level in place for level in levels[own]]]
        # One cell for each stratum and level; a cell without a coefficient stays at zero.
        cells = np.zeros((3, len(strata), len(part.levels)))
        cells[:, own_stratum[own], [place[level] for level in levels[own]]] = (
            slope[own],
            center[own],
            fill[own],
        )
        slopes, centers, fills = cells.reshape(3, -1)
        cell = stratum[part.rows] * len(place) + part.codes if len(place) > 1 else stratum[part.rows]
        x = np.where(np.isnan(part.x), fills[cell], part.x) if np.isnan(part.x).any() else part.x
        shares = slopes[cell] * (x - centers[cell] if centers.any() else x)
        total += shares if isinstance(part.rows, slice) else np.bincount(part.rows, shares, len(cohort))
    if step.number in cohort.reached:
        total[~cohort.reached[step.number]] = np.nan
    return total
