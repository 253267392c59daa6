"""The ways to choose among a step's candidates. Each returns those of their columns that it keeps."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.stats import entropy

from casemix.fitting.cohort import Cohort
from casemix.fitting.design import Column, dense
from casemix.fitting.discrimination import concordance
from casemix.fitting.logistic import regress
from casemix.fitting.sample import Sample, patient_folds
from casemix.fitting.spec import Term
from casemix.selection.significance import score_tests
from casemix.selection.stepwise import stepwise
from casemix.specs.selection import ForwardC, InformationGain, Selection, Stepwise, read_selection


def information_gain(sample: Sample, cohort: Cohort, options: InformationGain) -> list[Column]:
    """Keep what tells more than `min_gain` bits of the outcome, taken alone (Kružík 2012).

    A group stays if any of its variables does. Numbers are cut into bins of equal count.
    """
    x = sparse.csc_array(sample.x)

    def gain(group: list[int], term: Term) -> float:
        places = [j for j in group if sample.columns[j].term == term]
        if term.kind == "category":
            return _gain(x[:, places] @ np.arange(1, len(places) + 1), sample.y, sample.w)
        return _gain(_binned(x[:, places].sum(axis=1), sample.w, options.bins), sample.y, sample.w)

    return sample.columns_in(
        group
        for group in sample.candidates()
        if any(gain(group, term) > options.min_gain for term in {sample.columns[j].term for j in group})
    )


def _binned(x: NDArray, w: NDArray, bins: int) -> NDArray:
    """(n,) each value's bin, NaN where it is missing."""
    known = ~np.isnan(x)
    cuts = np.unique(x[known])
    if len(cuts) > bins:
        cuts = np.quantile(x[known], np.arange(1, bins) / bins, weights=w[known], method="inverted_cdf")
    return np.where(known, cuts.searchsorted(x), np.nan)


def _gain(cell: NDArray, y: NDArray, w: NDArray) -> float:
    """The mutual information in bits where `cell` is known, times the share of such rows (as in C4.5)."""
    known = ~np.isnan(cell)
    if not known.any():
        return 0.0
    table = sparse.coo_array((w[known], (cell[known].astype(int), y[known]))).toarray()
    bits = entropy(table.sum(axis=0), base=2) + entropy(table.sum(axis=1), base=2) - entropy(table.ravel(), base=2)
    return float(bits * table.sum() / w.sum())


def forward_c(sample: Sample, cohort: Cohort, options: ForwardC) -> list[Column]:
    """Offer each candidate once, strongest first, and keep it if the cross-validated c-statistic rises."""
    sample, forced, groups = sample.filled(), sample.forced(), sample.candidates()
    folds = options.folds
    fold = patient_folds(cohort, sample.rows, folds)
    splits = [(sample.take(np.flatnonzero(fold != k)), sample.take(np.flatnonzero(fold == k))) for k in range(folds)]
    splits = [(train, test) for train, test in splits if train.has_both_outcomes and test.has_both_outcomes]
    if not splits:
        return []

    def cross_validate(model: list[int], starts: NDArray) -> tuple[float, NDArray]:
        """The mean c-statistic, and (folds, 1 + p) estimates from which to start a larger model."""
        places, estimates, c = [0, *(1 + j for j in model)], starts.copy(), []
        for own, (train, test) in zip(estimates, splits, strict=True):
            found = regress(dense(train.x[:, model]), train.y, train.w, own[places])
            own[places] = found.estimates
            # Rounded, so that rows which differ only by rounding error are tied.
            c.append(concordance(test.y, found.log_odds(test.x[:, model]).round(9), test.w))
        return float(np.mean(c)), estimates

    log_p = score_tests(sample, forced, regress(sample.x[:, forced], sample.y, sample.w), groups)
    best, starts = cross_validate(forced, np.zeros((len(splits), 1 + len(sample.columns))))
    kept: list[int] = []
    for i in np.argsort(log_p, kind="stable"):
        c, estimates = cross_validate(forced + kept + groups[i], starts)
        if c > best:
            best, starts, kept = c, estimates, kept + groups[i]
    return sample.columns_in([kept])


METHODS: dict[type[Selection], Callable[[Sample, Cohort, Any], list[Column]]] = {
    Stepwise: stepwise,
    InformationGain: information_gain,
    ForwardC: forward_c,
}


def select(sample: Sample, cohort: Cohort, selection: dict[str, Any]) -> Sample:
    """The forced columns, and the candidates that the method keeps."""
    options = read_selection(selection)
    return sample.only_candidates(METHODS[type(options)](sample, cohort, options))
