"""Screening and stepwise selection, as in van Walraven 2011 and Tai 2006."""

from collections import Counter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from casemix.fitting.cohort import Cohort
from casemix.fitting.design import Column
from casemix.fitting.logistic import Regression, regress
from casemix.fitting.sample import Sample
from casemix.selection.significance import score_tests, wald_tests

MIN_EVENTS_FOR_POSITIVE_POINTS = 5
MONTHS_WITHOUT_DATES = 12


def stepwise(
    sample: Sample,
    cohort: Cohort,
    *,
    enter: float = 0.05,
    stay: float | None = None,
    min_rows: int = 0,
    min_rows_per_month: float = 0,
    min_events: int = 0,
    screen: str | None = None,
    screen_p: float = 0.5,
    events_per_candidate: float = 0,
    drop_negative: bool = False,
    points: bool = False,
) -> list[Column]:
    """Screen the candidates, then let one enter by the score test and any leave by Wald's, as SAS does.

    min_rows, min_rows_per_month, min_events: what a candidate needs, among the rows where it is not zero.
    screen: `adjusted` tests each candidate beside the forced terms, `chi_squared` alone, against `screen_p`.
    events_per_candidate: only the best candidate for each so many events is offered.
    drop_negative: candidates of one column that end with a negative estimate are dropped.
    points: flags that end with a positive estimate on fewer than 5 events are dropped.
    """
    rows = sample.totals()
    often = _rows_of_any_urgency(sample, rows) >= min_rows_per_month * _months(cohort.month[sample.rows])
    enough = often & (rows >= min_rows) & (sample.totals(sample.y) >= min_events)
    sample = sample.only_candidates(sample.columns_in(g for g in sample.candidates() if enough[g].any())).filled()
    sample = sample.only_candidates(_screened(sample, screen, screen_p, events_per_candidate))

    search = _Search(sample.distinct()[0])
    search.run(enter, enter if stay is None else stay)

    is_flag = np.array([column.term.kind == "flags" for column in sample.columns], dtype=bool)
    not_positive = points & is_flag & (sample.totals(sample.y) < MIN_EVENTS_FOR_POSITIVE_POINTS)
    while unwanted := [
        group
        for group in search.kept
        if len(group) == 1 and (drop_negative if search.estimate(group[0]) < 0 else not_positive[group[0]])
    ]:
        search.refit([group for group in search.kept if group not in unwanted])
    return sample.columns_in(search.kept)


def _months(month: NDArray) -> float:
    return MONTHS_WITHOUT_DATES if np.isnan(month).all() else np.nanmax(month) - np.nanmin(month) + 1


def _rows_of_any_urgency(sample: Sample, rows: NDArray) -> NDArray:
    """(p,) `rows`, with the index procedures, named `<procedure> <urgency>`, counted whatever their urgency."""
    procedures = [
        (term.name, level.rsplit(" ", 1)[0] if level and term.name == "index_procedures" else level)
        for term, level in sample.columns
    ]
    totals: Counter = Counter()
    for procedure, count in zip(procedures, rows, strict=True):
        totals[procedure] += count
    return np.array([totals[procedure] for procedure in procedures])


def _screened(sample: Sample, screen: str | None, screen_p: float, events_per_candidate: float) -> list[Column]:
    # Beside the intercept alone, the score test is Pearson's chi-squared.
    model, groups = [] if screen == "chi_squared" else sample.forced(), sample.candidates()
    log_p = score_tests(sample, model, regress(sample.x[:, model], sample.y, sample.w), groups)
    best = np.argsort(log_p, kind="stable")
    if screen:
        best = best[log_p[best] < np.log(screen_p)]
    if events_per_candidate:
        best = best[: int(sample.events // events_per_candidate)]
    return sample.columns_in(groups[i] for i in best)


class _Search:
    """The groups kept so far, and their fit beside the forced columns."""

    found: Regression

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.estimates = np.zeros(1 + len(sample.columns))
        self.refit([])

    def estimate(self, column: int) -> float:
        return self.estimates[1 + column]

    def refit(self, kept: list[list[int]]) -> None:
        self.kept, self.model = kept, list(chain(self.sample.forced(), *kept))
        places = [0, *(1 + j for j in self.model)]
        self.found = regress(self.sample.x[:, self.model], self.sample.y, self.sample.w, self.estimates[places])
        self.estimates[places] = self.found.estimates

    def run(self, enter: float, stay: float) -> None:
        offered, visited = self.sample.candidates(), []
        while outside := [group for group in offered if group not in self.kept]:
            log_p = score_tests(self.sample, self.model, self.found, outside)
            if log_p.min() >= np.log(enter):
                return
            newest = outside[log_p.argmin()]
            self.refit([*self.kept, newest])
            while self.kept and (log_p := wald_tests(self.model, self.found, self.kept)).max() > np.log(stay):
                self.refit([group for i, group in enumerate(self.kept) if i != log_p.argmax()])
            # A candidate without events often passes the one test and fails the other. SAS stops there.
            if newest not in self.kept or sorted(self.kept) in visited:
                offered.remove(newest)
            visited.append(sorted(self.kept))
