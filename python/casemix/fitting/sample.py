"""The rows and columns that one fit sees, as a matrix."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from casemix.fitting.cohort import SEED, Cohort
from casemix.fitting.design import Column, Matrix, columns_of, entries, references
from casemix.fitting.spec import Term

MAX_DENSE_COLUMNS = 40


@dataclass(frozen=True)
class Sample:
    """n rows of a design with p columns, and no column for the intercept.

    x: (n, p), NaN where missing; sparse when p is large.
    y, w: (n,) the outcome and the frequency weight.
    rows: (n,) each row's place in the cohort.
    """

    columns: list[Column]
    x: Matrix
    y: NDArray
    w: NDArray
    rows: NDArray

    @classmethod
    def of(cls, terms: Sequence[Term], cohort: Cohort, risk: NDArray | None = None) -> Self:
        """Every row of the cohort, with a column for every level."""
        rows = np.arange(len(cohort), dtype=np.int32)
        parts = [entries(term, cohort, risk) for term in terms]
        columns = columns_of(terms, cohort)
        if len(columns) > MAX_DENSE_COLUMNS:
            x = sparse.hstack([part.matrix() for part in parts], format="csr")
        else:
            x, first = np.zeros((len(rows), len(columns))), 0
            for part in parts:
                x[:, first:][rows[part.rows], part.codes] = part.x
                first += len(part.levels)
        return cls(columns, x, cohort.outcome, np.ones(len(rows)), rows)

    @property
    def events(self) -> float:
        return float(self.w @ self.y)

    @property
    def has_both_outcomes(self) -> bool:
        return 0 < self.events < self.w.sum()

    def distinct(self) -> tuple[Self, NDArray]:
        """Equal rows merged into one that has their total weight, and (n,) the merged row of each.

        Rows of flags have few patterns. Rows are told apart by a random combination of their values.
        """
        sizes = np.maximum(np.ones(len(self.y)) @ abs(self.x) / len(self.y), 1e-100)
        mix = np.random.default_rng(SEED).random(len(sizes)) / sizes
        _, first, pattern = np.unique(self.x @ mix + 1j * self.y, return_index=True, return_inverse=True)
        return self.take(first, np.bincount(pattern, self.w)), pattern

    def columns_in(self, groups: Iterable[list[int]]) -> list[Column]:
        return [self.columns[j] for group in groups for j in group]

    def only_candidates(self, kept: Iterable[Column]) -> Self:
        """The forced columns, and of the candidates only these."""
        kept = set(kept)
        return self.keep([j for j, c in enumerate(self.columns) if c in kept or not c.term.candidate])

    def contrasts(self, rejected: Collection[Column]) -> tuple[Self, list[Column]]:
        """The sample without rejected columns, unused levels and reference levels, and the reference levels."""
        counts = self.w @ self.x
        left_out = references(self.columns, counts)
        places = [
            j
            for j, column in enumerate(self.columns)
            if j not in left_out and column not in rejected and (counts[j] or not column.is_indicator)
        ]
        return self.keep(places), [self.columns[j] for j in left_out]

    def candidates(self) -> list[list[int]]:
        """The places of the columns of each group that selection may keep."""
        groups = defaultdict(list)
        for j, column in enumerate(self.columns):
            if column.term.candidate:
                groups[column.group].append(j)
        return list(groups.values())

    def forced(self) -> list[int]:
        """The places of the columns that stay whatever selection finds."""
        return [j for j, column in enumerate(self.columns) if not column.term.candidate]

    def take(self, rows: NDArray, w: NDArray | None = None) -> Self:
        """These rows, with their own weights or with w, one for each of them."""
        w = self.w[rows] if w is None else w
        x = self.x[rows] if sparse.issparse(self.x) else self.x.take(rows, axis=0)
        return replace(self, x=x, y=self.y[rows], w=w, rows=self.rows[rows])

    def keep(self, places: Sequence[int] | NDArray) -> Self:
        """These columns, in this order."""
        places = np.asarray(places, dtype=int)
        return replace(self, columns=[self.columns[j] for j in places], x=self.x[:, places])

    def totals(self, per_row: NDArray | int = 1) -> NDArray:
        """(p,) the weighted sum of `per_row` over the rows where each column is neither zero nor missing."""
        return (self.w * per_row) @ (abs(self.x) > 0)

    @cached_property
    def missing(self) -> NDArray:
        """(p,) the weighted count of missing values."""
        return self.w @ _map(np.isnan, self.x)

    @cached_property
    def means(self) -> NDArray:
        """(p,) of the values that are not missing, or 0. The levels of a `by` share their variable's mean."""
        first: dict[str, int] = {}
        places = [first.setdefault(term.name, j) if term.by else j for j, (term, _) in enumerate(self.columns)]
        variable = np.array(places, dtype=int)
        totals = np.bincount(variable, self.w @ _map(np.nan_to_num, self.x))
        return (totals / np.maximum(self.w.sum() - np.bincount(variable, self.missing), 1))[variable]

    @property
    def is_complete(self) -> bool:
        return not np.isnan(self.x.sum())

    def filled(self) -> Self:
        """With each missing value replaced by its column's mean."""
        if self.is_complete:
            return self
        if isinstance(self.x, np.ndarray):
            return replace(self, x=np.where(np.isnan(self.x), self.means, self.x))
        x = self.x.copy()
        x.data = np.where(np.isnan(x.data), self.means[x.indices], x.data)
        return replace(self, x=x)


def _map(function: Callable[[NDArray], NDArray], x: Matrix) -> Matrix:
    """Apply a function that leaves zero as it is."""
    if isinstance(x, np.ndarray):
        return function(x)
    return sparse.csr_array((function(x.data), x.indices, x.indptr), x.shape)


def patient_folds(cohort: Cohort, rows: NDArray, folds: int) -> NDArray:
    """(len(rows),) each row's fold, from 0. A patient's rows share one, and the events are spread evenly."""
    _, patient = np.unique(cohort.patient_ranks()[rows], return_inverse=True)
    order = np.argsort(np.bincount(patient, cohort.outcome[rows]) == 0, kind="stable")
    fold = np.empty(len(order), dtype=np.int32)
    fold[order] = np.arange(len(order)) % folds
    return fold[patient]
