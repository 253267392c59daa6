"""From a step's terms to the columns of a matrix, and the rows of it that one fit sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from casemix.statistics.cohort import Cohort
from casemix.statistics.spec import Term

Matrix: TypeAlias = NDArray | sparse.csr_array

MAX_DENSE_COLUMNS = 40


class Column(NamedTuple):
    """One coefficient's place in a model. `level` is as in Fit.coefficients."""

    term: Term
    level: str | None

    @property
    def key(self) -> tuple[str, str | None]:
        return self.term.name, self.level

    @property
    def is_measured(self) -> bool:
        """Whether it is a quantity of its own, which can be missing and can be scaled."""
        return self.term.kind in ("number", "values") and not self.term.by


class Entries(NamedTuple):
    """Where a term applies: row `rows[i]` has the value `x[i]`, NaN if missing, at `levels[codes[i]]`."""

    levels: Sequence[str | None]
    rows: NDArray | slice
    codes: NDArray
    x: NDArray


def entries(term: Term, cohort: Cohort, risk: NDArray | None) -> Entries:
    """The one reading of each kind of term. It copies nothing where every row has one entry."""
    every_row, n = slice(None), len(cohort)
    if term.kind == "flags":
        flags = cohort.items[term.name].values.tocoo()
        return Entries(cohort.items[term.name].names, flags.row, flags.col, np.broadcast_to(1.0, flags.nnz))
    if term.kind == "values":
        measured = cohort.items[term.name].values.tocoo()
        table = np.full(measured.shape, np.nan)
        table[measured.coords] = measured.data
        rows, codes = np.indices(table.shape, dtype=np.int32).reshape(2, -1)
        return Entries(cohort.items[term.name].names, rows, codes, table.ravel())
    if term.kind == "category":
        levels, codes = levels_of(cohort, term.name)
        return Entries(levels, every_row, codes, np.broadcast_to(1.0, n))
    x = np.asarray(risk) if term.kind == "risk" else cohort.variables[term.name].to_numpy()
    if term.by:
        levels, codes = levels_of(cohort, term.by)
        return Entries(levels, every_row, codes, x)
    return Entries([None], every_row, np.broadcast_to(0, n), x)


def levels_of(cohort: Cohort, variable: str) -> tuple[list[str], NDArray]:
    """A category's levels, and (n,) each row's place among them."""
    category = cohort.variables[variable].array
    return list(category.categories), category.codes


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
        columns = [Column(t, level) for t, part in zip(terms, parts, strict=True) for level in part.levels]
        if len(columns) > MAX_DENSE_COLUMNS:
            x = sparse.hstack([_block(part, rows) for part in parts], format="csr")
        else:
            x, first = np.zeros((len(rows), len(columns))), 0
            for part in parts:
                x[:, first:][rows[part.rows], part.codes] = part.x
                first += len(part.levels)
        return cls(columns, x, cohort.outcome, np.ones(len(rows)), rows)

    @property
    def events(self) -> float:
        return float(self.w @ self.y)

    def take(self, rows: NDArray, w: NDArray) -> Self:
        """These rows, with the weights w, one for each of them."""
        x = self.x[rows] if sparse.issparse(self.x) else self.x.take(rows, axis=0)
        return replace(self, x=x, y=self.y[rows], w=w, rows=self.rows[rows])

    def keep(self, places: Sequence[int] | NDArray) -> Self:
        """These columns, in this order."""
        places = np.asarray(places, dtype=int)
        return replace(self, columns=[self.columns[j] for j in places], x=self.x[:, places])

    def dense(self) -> NDArray:
        return self.x if isinstance(self.x, np.ndarray) else self.x.toarray()


def _block(part: Entries, rows: NDArray) -> sparse.csr_array:
    shape = len(rows), len(part.levels)
    block = sparse.csr_array((part.x.astype(float), (rows[part.rows], part.codes.astype(np.int32))), shape)
    block.eliminate_zeros()
    return block


def without_references(sample: Sample) -> tuple[Sample, list[Column]]:
    """Leave out the levels that no row has, and each category's most common level, which is returned."""
    counts = sample.w @ sample.x
    references: dict[Term, int] = {}
    used = []
    for j, (term, _) in enumerate(sample.columns):
        if term.kind in ("category", "flags") and counts[j] == 0:
            continue
        used.append(j)
        if term.kind == "category" and counts[j] > counts[references.setdefault(term, j)]:
            references[term] = j
    left_out = set(references.values())
    return sample.keep([j for j in used if j not in left_out]), [sample.columns[j] for j in sorted(left_out)]
