"""From a step's terms to the columns of a matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from casemix.fitting.cohort import Cohort
from casemix.fitting.fitted import INTERCEPT
from casemix.fitting.spec import Step, Term

type Matrix = NDArray | sparse.csr_array
type Rows = NDArray | slice

EVERY_ROW = slice(None)


class Column(NamedTuple):
    """One coefficient's place in a model. `level` is as in Fit.coefficients."""

    term: Term
    level: str | None

    @property
    def key(self) -> tuple[str, str | None]:
        return self.term.name, self.level

    @property
    def group(self) -> tuple[str, str | None]:
        """A key for the columns that selection keeps or drops together."""
        if self.term.kind in ("flags", "values"):
            return self.key
        return self.term.group or self.term.name, None

    @property
    def is_indicator(self) -> bool:
        return self.term.kind in ("category", "flags")


INTERCEPT_COLUMN = Column(Term(INTERCEPT, "category"), None)


class Entries(NamedTuple):
    """Where a term applies among n rows: row `rows[i]` has `x[i]`, NaN if missing, at `levels[codes[i]]`."""

    n: int
    levels: Sequence[str | None]
    rows: Rows
    codes: NDArray
    x: NDArray

    def matrix(self) -> sparse.csr_array:
        """(n, len(levels))."""
        places = np.arange(self.n, dtype=np.int32)[self.rows], self.codes.astype(np.int32)
        matrix = sparse.csr_array((self.x.astype(float), places), (self.n, len(self.levels)))
        matrix.eliminate_zeros()
        return matrix


def entries(term: Term, cohort: Cohort, risk: NDArray | None, rows: Rows = EVERY_ROW) -> Entries:
    """A term's values on these rows of the cohort. `risk` holds the log odds of the step before."""
    n = len(cohort.outcome[rows])
    if term.kind in ("flags", "values"):
        items = cohort.items[term.name]
        stored = items.values[rows].tocoo()
        if term.kind == "flags":
            return Entries(n, items.names, stored.row, stored.col, np.broadcast_to(1.0, stored.nnz))
        table = np.full(stored.shape, np.nan)
        table[stored.coords] = stored.data
        places, codes = np.indices(table.shape, dtype=np.int32).reshape(2, -1)
        return Entries(n, items.names, places, codes, table.ravel())
    if term.kind == "category":
        levels, codes = levels_of(cohort, term.name)
        return Entries(n, levels, EVERY_ROW, codes[rows], np.broadcast_to(1.0, n))
    x = np.asarray(risk if term.kind == "risk" else cohort.variables[term.name])[rows]
    if term.by:
        levels, codes = levels_of(cohort, term.by)
        return Entries(n, levels, EVERY_ROW, codes[rows], x)
    return Entries(n, [None], EVERY_ROW, np.broadcast_to(0, n), x)


def columns_of(terms: Sequence[Term], cohort: Cohort) -> list[Column]:
    no_rows = slice(0)
    return [Column(term, level) for term in terms for level in entries(term, cohort, np.empty(0), no_rows).levels]


def needs_fill(term: Term, step: Step) -> bool:
    """Whether scoring may meet a missing value of this term, even if fitting met none."""
    return term.kind == "values" or (term.kind == "number" and step.imputation is not None)


def levels_of(cohort: Cohort, variable: str) -> tuple[list[str], NDArray]:
    """A category's levels, and (n,) each row's place among them."""
    category = cohort.variables[variable].array
    return category.categories.tolist(), category.codes


def dense(x: Matrix) -> NDArray:
    return x if isinstance(x, np.ndarray) else x.toarray()


def references(columns: Sequence[Column], counts: NDArray) -> list[int]:
    """The place of the most common level of each category that is not shrunk."""
    best: dict[str, int] = {}
    for j, (term, _) in enumerate(columns):
        if term.kind == "category" and not term.shrink and counts[j] > counts[best.setdefault(term.name, j)]:
            best[term.name] = j
    return list(best.values())
