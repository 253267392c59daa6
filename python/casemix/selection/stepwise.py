"""Screening and stepwise selection."""

from collections import Counter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from casemix.fitting.cohort import Cohort
from casemix.fitting.design import Column
from casemix.fitting.logistic import Regression, regress
from casemix.fitting.sample import Sample
from casemix.selection.significance import score_tests, wald_tests
from casemix.specs.selection import Stepwise

MONTHS_WITHOUT_DATES = 12


def stepwise(sample: Sample, cohort: Cohort, options: Stepwise) -> list[Column]:
    """Screen the candidates, then let one enter by the score test and any leave by Wald's, as SAS does."""
    rows = sample.totals()
    often = _rows_of_all_variants(sample, rows) >= options.min_rows_per_month * _months(cohort.month[sample.rows])
    enough = often & (rows >= options.min_rows) & (sample.totals(sample.y) >= options.min_events)
    sample = sample.only_candidates(sample.columns_in(g for g in sample.candidates() if enough[g].any())).filled()
    sample = sample.only_candidates(_screened(sample, options))

    search = _Search(sample.distinct()[0])
    search.run(options.enter, options.enter if options.stay is None else options.stay)

    is_flag = np.array([column.term.kind == "flags" for column in sample.columns], dtype=bool)
    too_few_events = options.points & is_flag & (sample.totals(sample.y) < options.min_events_for_points)
    while unwanted := [
        group
        for group in search.kept
        if len(group) == 1 and (options.drop_negative if search.estimate(group[0]) < 0 else too_few_events[group[0]])
    ]:
        search.refit([group for group in search.kept if group not in unwanted])
    return sample.columns_in(search.kept)


def _months(month: NDArray) -> float:
    return MONTHS_WITHOUT_DATES if np.isnan(month).all() else np.nanmax(month) - np.nanmin(month) + 1


def _rows_of_all_variants(sample: Sample, rows: NDArray) -> NDArray:
    """(p,) `rows`, summed over the items that their term's `variants_after` makes variants of one."""
    items = [
        (term.name, level.rsplit(term.variants_after, 1)[0] if level and term.variants_after else level)
        for term, level in sample.columns
    ]
    totals: Counter = Counter()
    for item, count in zip(items, rows, strict=True):
        totals[item] += count
    return np.array([totals[item] for item in items])


def _screened(sample: Sample, options: Stepwise) -> list[Column]:
    # Beside the intercept alone, the score test is Pearson's chi-squared.
    model, groups = [] if options.screen == "chi_squared" else sample.forced(), sample.candidates()
    log_p = score_tests(sample, model, regress(sample.x[:, model], sample.y, sample.w), groups)
    best = np.argsort(log_p, kind="stable")
    if options.screen:
        best = best[log_p[best] < np.log(options.screen_p)]
    if options.events_per_candidate:
        best = best[: int(sample.events // options.events_per_candidate)]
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
