"""The rows that a model is fitted on: variables and outcomes, and no identifier."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

SEED = 20230608


@dataclass(frozen=True)
class Items:
    """Sparse variables, such as procedures or lab tests: `values` is (rows, len(names)).

    A stored zero is a measured zero; an entry that is not stored is absent.
    """

    names: list[str]
    values: sparse.csc_array

    def only(self, names: list[str]) -> Items:
        """These items, in this order. One that is not among ours is absent from every row."""
        places = pd.Index(self.names).get_indexer(pd.Index(names))
        empty = sparse.csc_array((self.values.shape[0], 1))
        return Items(names, sparse.hstack([self.values, empty], format="csc")[:, places])


@dataclass(frozen=True)
class Cohort:
    """The n stays or surgeries of a model's population whose outcome is known.

    outcome: (n,) 0 or 1.
    patient: (n,) numbers from 0 up, shared by the rows of one patient.
    facility: (n,) categorical; "" is an unknown facility.
    month: (n,) 12 * year + month - 1 of the discharge or surgery, NaN without dates.
    variables: n rows. Numbers have any numeric dtype, with NaN only where the step imputes or was not
        reached. Categories are categoricals, in which "" is the level of the missing.
    items: the sparse variables of each `flags` or `values` term.
    reached: (n,) for each step that only some rows reach.
    """

    outcome: NDArray[np.int8]
    patient: NDArray[np.integer]
    facility: pd.Categorical
    month: NDArray[np.floating]
    variables: pd.DataFrame
    items: dict[str, Items] = field(default_factory=dict)
    reached: dict[int, NDArray[np.bool_]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.outcome)

    def with_items(self, term: str, names: list[str]) -> Self:
        """With only these items of one term."""
        return replace(self, items=self.items | {term: self.items[term].only(names)})

    def extent(self) -> dict[str, int | str | None]:
        """How many facilities the rows are of, and the first days of their first and last months."""
        months = self.month[~np.isnan(self.month)].astype(int)
        days = [f"{month // 12:04}-{month % 12 + 1:02}-01" for month in np.unique(months)]
        first, last = min(days, default=None), max(days, default=None)
        return {"facilities": len(set(self.facility.unique()) - {""}), "first_month": first, "last_month": last}

    def patient_ranks(self, seed: int = SEED) -> NDArray[np.float64]:
        """(n,) a random number in [0, 1) for each row, the same for all of a patient's. It draws folds and splits."""
        patients = int(self.patient.max(initial=0)) + 1
        return np.random.default_rng(seed).permutation(patients)[self.patient] / patients
