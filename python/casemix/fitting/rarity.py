"""Levels, items and tests that are too rare to fit. They get no coefficient, like those that the fit never saw."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from casemix.fitting.cohort import Cohort
from casemix.fitting.counts import MIN_COUNT
from casemix.fitting.design import Column, entries
from casemix.fitting.spec import Term

MIN_SHARE_MEASURED = 0.01


def without_rare_tests(terms: Iterable[Term], cohort: Cohort) -> Cohort:
    """Saves memory: each test is a dense column, and a laboratory has thousands of tests that few stays have."""
    for term in terms:
        if term.kind == "values":
            items = cohort.items[term.name]
            is_common = np.diff(items.values.indptr) >= MIN_SHARE_MEASURED * len(cohort)
            cohort = cohort.with_items(term.name, list(compress(items.names, is_common)))
    return cohort


def rare_columns(terms: Iterable[Term], cohort: Cohort, rows: NDArray, w: NDArray) -> Iterator[Column]:
    """The levels and items that so few of these rows have that an estimate would reveal those patients' outcomes.

    A shrunk term has a higher threshold of its own.
    """
    for term in terms:
        if not term.shrink and (term.by or term.kind in ("category", "flags", "values")):
            part = entries(term, cohort, None, rows)
            counts = np.bincount(part.codes, w[part.rows] * ~np.isnan(part.x), len(part.levels))
            yield from (Column(term, level) for level in compress(part.levels, counts < MIN_COUNT))
