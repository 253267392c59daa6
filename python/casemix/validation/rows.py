"""The rows that a validation stores. They go into git, so they hold no small count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from casemix.fitting.cohort import Cohort
from casemix.fitting.counts import MIN_COUNT, fewest
from casemix.fitting.fitted import Fit
from casemix.fitting.spec import Step
from casemix.validation.calibration_tables import by_band, by_decile, curve
from casemix.validation.metrics import (
    CONFUSION_CELLS,
    CONFUSION_RATES,
    Metric,
    aic,
    c_statistics,
    compare,
    evaluate,
)
from casemix.validation.refits import LogOdds

KEY = ["step", "subgroup", "metric"]
COLUMNS = [*KEY, "value", "lower_bound", "upper_bound"]
MIN_SUBGROUP_COUNT = 10
SUBGROUP_METRICS = {
    "n",
    "events",
    "c_statistic",
    "brier_skill",
    "calibration_slope",
    "ici",
    "e95",
    "observed_expected",
}

Section = tuple[str, list[Metric]]  # a subgroup and its metrics


@dataclass(frozen=True)
class StepSample:
    """The rows that one step is evaluated on.

    rows: their places in the cohort; `outcome` is theirs.
    groups: the places among them of each facility and stratum that is large enough to show.
    """

    step: int
    rows: NDArray
    outcome: NDArray
    groups: dict[str, NDArray]

    @classmethod
    def of(cls, step: Step, rows: NDArray, cohort: Cohort, fit: Fit) -> Self:
        outcome = cohort.outcome[rows]
        groups = _large_groups("facility", outcome, cohort.facility[rows])
        if step.strata:
            pools, levels = fit.pools[step.number], cohort.variables[step.strata.variable].array[rows]
            strata = levels.map(lambda level: pools.get(level, pools[None]))
            groups |= _large_groups("stratum", outcome, strata)
        return cls(step.number, rows, outcome, groups)

    def step_log_odds(self, log_odds: LogOdds) -> NDArray:
        return log_odds[self.step][self.rows]

    def base_log_odds(self, log_odds: LogOdds) -> NDArray | None:
        """The log odds that this step is meant to improve on, if any."""
        return log_odds[0][self.rows] if self.step == 1 and 0 in log_odds else None

    def table(self, sections: Iterable[Section]) -> pd.DataFrame:
        """COLUMNS, without the metrics that have no finite value."""
        rows = [(self.step, name, *m) for name, metrics in sections for m in metrics if np.isfinite(m.value)]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"value": float})


def summaries(sample: StepSample, log_odds: LogOdds, in_sample: bool) -> Iterator[Section]:
    """Every metric overall, the gain over a base risk, and the main metrics of each group."""
    outcome, risk = sample.outcome, expit(sample.step_log_odds(log_odds))
    overall = evaluate(outcome, risk, in_sample=in_sample)
    if any(metric.name in CONFUSION_CELLS and metric.value < MIN_COUNT for metric in overall):
        overall = [metric for metric in overall if metric.name not in CONFUSION_CELLS + CONFUSION_RATES]
    yield "overall", overall
    if (base := sample.base_log_odds(log_odds)) is not None:
        base_c = c_statistics(outcome, base)[0]._replace(name="base_c_statistic")
        yield "overall", [base_c, *compare(outcome, expit(base), risk)]
    for name, at in sample.groups.items():
        yield name, [metric for metric in evaluate(outcome[at], risk[at]) if metric.name in SUBGROUP_METRICS]


def information_criterion(fit: Fit, step: int, outcome: NDArray, log_odds: NDArray) -> Metric:
    """The parameters are the estimates of the step and its base, less the zeros of reference levels."""
    estimates = fit.coefficients.loc[fit.coefficients["step"].isin([0, step]), "estimate"]
    return Metric("aic", aic(outcome, expit(log_odds), estimates.ne(0).sum()))


def calibration(sample: StepSample, log_odds: LogOdds) -> Iterator[Section]:
    """Observed against expected by decile and by band, and the calibration curve."""
    risk = expit(sample.step_log_odds(log_odds))
    for kind, tabulate in (("decile", by_decile), ("band", by_band)):
        for name, row in tabulate(sample.outcome, risk, MIN_COUNT).iterrows():
            totals = [Metric(column, row[column]) for column in ("n", "events", "expected", "mean_risk")]
            rate = Metric("observed_rate", row.observed_rate, row.lower_bound, row.upper_bound)
            yield f"{kind}:{name}", [*totals, rate]
    for at, smoothed in curve(sample.outcome, risk).items():
        yield f"curve:{at:g}", [Metric("observed_rate", smoothed)]


def other_scores(sample: StepSample, scores: pd.DataFrame) -> Iterator[Section]:
    for name, score in scores.iloc[sample.rows].astype(float).items():
        outcome = sample.outcome[score.notna().to_numpy()]
        if fewest(outcome) >= MIN_COUNT:
            yield f"score:{name}", c_statistics(outcome, score.dropna().to_numpy())


def _large_groups(kind: str, outcome: NDArray, labels: pd.Categorical) -> dict[str, NDArray]:
    groups = pd.Series(outcome).groupby(labels, observed=True).indices
    shown = [name for name, at in groups.items() if name and fewest(outcome[at]) >= MIN_SUBGROUP_COUNT]
    # The total less the groups shown must not give away a small remainder.
    remainder = np.bincount(outcome[~labels.isin(shown)])
    if shown and ((remainder > 0) & (remainder < MIN_COUNT)).any():
        shown.remove(min(shown, key=lambda name: len(groups[name])))
    return {f"{kind}:{name}": groups[name] for name in shown}
