"""How well anyone's risks predict an outcome. Intervals are 95%, and what the data leave undefined is NaN."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr

from casemix.errors import CasemixError
from casemix.fitting.discrimination import concordance, hanley_mcneil_error, placements
from casemix.fitting.logistic import Z
from casemix.validation.calibration import calibration_in_the_large, calibration_line, finite_log_odds, smooth
from casemix.validation.calibration_tables import hosmer_lemeshow, poisson_interval

CONFUSION_CELLS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
CONFUSION_RATES = ("accuracy", "precision", "recall", "false_alarm_rate")


class Metric(NamedTuple):
    name: str
    value: float
    lower_bound: float = np.nan
    upper_bound: float = np.nan


def evaluate(outcome: ArrayLike, risk: ArrayLike, threshold: float = 0.5, *, in_sample: bool = False) -> list[Metric]:
    """Every metric of one set of risks, over the rows that have both a risk and an outcome.

    in_sample: the risks were fitted to these outcomes, which only Hosmer-Lemeshow's p allows for.
    """
    if not 0 <= threshold <= 1:
        raise CasemixError(f"The threshold is {threshold:g}, which is no risk. Give one from 0 to 1.")
    outcome, risk = _complete_rows(outcome, risk)
    statistic, p = hosmer_lemeshow(outcome, risk, in_sample)
    return [
        Metric("n", len(outcome)),
        Metric("events", int(outcome.sum())),
        *c_statistics(outcome, risk),
        *fit_to_outcome(outcome, risk),
        *_distances_from_curve(outcome, risk),
        Metric("hosmer_lemeshow", statistic),
        Metric("hosmer_lemeshow_p", p),
        _observed_expected(int(outcome.sum()), risk.sum()),
        *_confusion(outcome, risk >= threshold),
    ]


def compare(outcome: ArrayLike, old_risk: ArrayLike, new_risk: ArrayLike) -> list[Metric]:
    """What the new risks gain over the old, over the rows that have both (DeLong 1988; Pencina 2008, 2011).

    idi: the mean rise in risk among events, less that among non-events.
    nri: the same for the sign of the rise.
    """
    outcome, old, new = _complete_rows(outcome, old_risk, new_risk)
    gain = concordance(outcome, new) - concordance(outcome, old)
    _, gain_error = _contrast(outcome, placements(outcome, new) - placements(outcome, old))
    return [
        _wald("c_statistic_gain", gain, gain_error),
        _wald("idi", *_contrast(outcome, new - old)),
        _wald("nri", *_contrast(outcome, np.sign(new - old), ddof=0)),
    ]


def aic(outcome: ArrayLike, risk: ArrayLike, parameters: float) -> float:
    """The deviance plus twice the parameters."""
    outcome, risk = _complete_rows(outcome, risk)
    return 2 * (len(outcome) * _log_loss(outcome, finite_log_odds(risk)) + parameters)


def c_statistics(outcome: NDArray, score: NDArray) -> list[Metric]:
    """The c-statistic of any score, with DeLong's interval and with Hanley and McNeil's."""
    c, events = concordance(outcome, score), int(outcome.sum())
    errors = {
        "c_statistic": _contrast(outcome, placements(outcome, score))[1],
        "c_statistic_hanley_mcneil": hanley_mcneil_error(c, events, len(outcome) - events),
    }
    return [_wald(name, c, error, limits=(0, 1)) for name, error in errors.items()]


def fit_to_outcome(outcome: NDArray, risk: NDArray, weights: NDArray | None = None) -> list[Metric]:
    """The scoring rules and the calibration line. Weights are positive frequencies.

    The null model gives everyone the event rate. With D the deviance per row,
    Nagelkerke's R2 is (1 - exp(D - D_null)) / (1 - exp(-D_null)).
    """
    log_odds, rate = finite_log_odds(risk), np.average(outcome, weights=weights)
    brier = np.average((risk - outcome) ** 2, weights=weights)
    deviance, null_deviance = 2 * _log_loss(outcome, log_odds, weights), 2 * (entr(rate) + entr(1 - rate))
    intercept, slope = calibration_line(outcome, log_odds, weights)
    return [
        Metric("brier", brier),
        Metric("brier_skill", 1 - _ratio(brier, rate * (1 - rate))),
        Metric("nagelkerke_r2", _ratio(np.expm1(deviance - null_deviance), np.expm1(-null_deviance))),
        _wald("calibration_slope", *slope),
        _wald("calibration_intercept", *intercept),
        _wald("calibration_in_the_large", *calibration_in_the_large(outcome, log_odds, weights)),
    ]


def _distances_from_curve(outcome: NDArray, risk: NDArray) -> list[Metric]:
    distances = np.abs(smooth(outcome, risk, at=risk) - risk)
    percentiles = [Metric(f"e{rank}", np.percentile(distances, rank)) for rank in (50, 95, 99)]
    return [Metric("ici", distances.mean()), *percentiles]


def _observed_expected(events: int, expected: float) -> Metric:
    return Metric("observed_expected", *(_ratio(x, expected) for x in (events, *poisson_interval(events))))


def _confusion(outcome: NDArray, alarm: NDArray) -> list[Metric]:
    tn, fn, fp, tp = np.bincount(2 * alarm + outcome, minlength=4).tolist()
    rates = (tp + tn) / len(outcome), _ratio(tp, tp + fp), _ratio(tp, tp + fn), _ratio(fp, fp + tn)
    return list(map(Metric, CONFUSION_CELLS + CONFUSION_RATES, (tp, fp, fn, tn, *rates), strict=True))


def _complete_rows(outcome: ArrayLike, *risks: ArrayLike) -> list[NDArray]:
    columns = np.array([outcome, *risks], dtype=float)
    columns = columns.compress(~np.isnan(columns).any(axis=0), axis=1)
    if not columns.size:
        raise CasemixError("No row has both an outcome and a risk. Check that the right columns are named.")
    if wrong := np.isin(columns[0], (0, 1), invert=True).sum():
        raise CasemixError(f"{wrong:,} outcomes are neither 0 nor 1. Code an event as 1 and the rest as 0.")
    if wrong := ((columns[1:] < 0) | (columns[1:] > 1)).sum():
        raise CasemixError(f"{wrong:,} risks lie outside 0 to 1. Give probabilities, not percentages or points.")
    return [columns[0].astype(np.int8), *columns[1:]]


def _contrast(outcome: NDArray, values: NDArray, ddof: int = 1) -> tuple[float, float]:
    """The mean among events less the mean among non-events, and its standard error."""
    events, others = values[outcome == 1], values[outcome == 0]
    fewest = min(len(events), len(others))
    difference = events.mean() - others.mean() if fewest else np.nan
    variance = sum(part.var(ddof=ddof) / len(part) for part in (events, others)) if fewest > 1 else np.nan
    return difference, np.sqrt(variance)


def _log_loss(outcome: NDArray, log_odds: NDArray, weights: NDArray | None = None) -> float:
    return np.average(np.logaddexp(0, log_odds) - outcome * log_odds, weights=weights)


def _wald(name: str, value: float, error: float, limits: tuple[float, float] = (-np.inf, np.inf)) -> Metric:
    return Metric(name, value, *np.clip([value - Z * error, value + Z * error], *limits))


def _ratio(numerator: float, denominator: float) -> float:
    return float(numerator) / float(denominator) if denominator else np.nan
