"""Move a fitted model's risks to the level, and perhaps the spread, of newer outcomes."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from casemix.errors import CannotFit
from casemix.fitting.counts import fewest
from casemix.fitting.fitted import INTERCEPT, Fit
from casemix.validation.calibration import calibration_in_the_large, calibration_line

MIN_EVENTS = 10
UNCERTAINTY = ["std_error", "degrees_of_freedom", "lower_bound", "upper_bound"]


def recalibrate(fit: Fit, step: int, outcome: NDArray, log_odds: NDArray, slope: bool) -> Fit:
    """The fit whose `step` gives a + b * log_odds, with b held at 1 unless `slope`. Rows of NaN are left out.

    An estimate that changes loses its standard error and interval, which described the first fit.
    """
    scored = ~np.isnan(log_odds)
    a, b = _correction(outcome[scored], log_odds[scored], slope)
    table = fit.coefficients.copy()
    in_step = table["step"] == step
    intercepts = in_step & (table["term"] == INTERCEPT)
    table.loc[in_step, "estimate"] *= b
    table.loc[intercepts, "estimate"] += a
    table.loc[in_step if slope else intercepts, table.columns.intersection(UNCERTAINTY)] = np.nan
    note = f"Step {step} was recalibrated with intercept {a:.3f} and slope {b:.3f}."
    return replace(fit, coefficients=table, notes=[*fit.notes, note])


def _correction(outcome: NDArray, log_odds: NDArray, slope: bool) -> tuple[float, float]:
    if fewest(outcome) < MIN_EVENTS:
        raise CannotFit(f"Recalibration needs {MIN_EVENTS} deaths and as many survivors. Use a longer period.")
    if not slope:
        return calibration_in_the_large(outcome, log_odds)[0], 1
    (a, _), (b, _) = calibration_line(outcome, log_odds)
    if not b > 0:
        raise CannotFit("These outcomes give no positive calibration slope. Refit, or use a longer period.")
    return a, b
