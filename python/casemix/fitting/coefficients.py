"""The estimates of one stratum, and their conversion to and from Fit.coefficients."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from casemix.fitting.design import Column
from casemix.fitting.fitted import KEY, Fit


@dataclass(frozen=True)
class Estimates:
    """What fitting one stratum found.

    values: for some of the columns of Fit.coefficients, an array with one value for each of `columns`.
    separated: Firth's penalty was needed.
    spreads: the prior standard deviation of each family of shrunk estimates.
    """

    columns: list[Column]
    values: dict[str, NDArray]
    events: float
    separated: bool = False
    spreads: dict[str, float] = field(default_factory=dict)

    def with_references(self, references: Sequence[Column]) -> Self:
        """With an estimate of 0 for the reference of each category that stayed, ahead of its other levels."""
        terms = [column.term.name for column in self.columns]
        stayed = [column for column in references if column.term.name in terms]
        places = [terms.index(column.term.name) for column in stayed]
        order = np.argsort([*places, *range(len(terms))], kind="stable")
        columns = [*stayed, *self.columns]
        values = {
            name: np.concatenate([np.full(len(stayed), 0 if name == "estimate" else np.nan), value])[order]
            for name, value in self.values.items()
        }
        return replace(self, columns=[columns[j] for j in order], values=values)


def estimates_by_stratum(fit: Fit | None) -> dict[tuple[int, str], dict[tuple, float]]:
    """For each step and stratum, the estimate of each column's key; empty where the fit has none."""
    estimates: dict[tuple[int, str], dict[tuple, float]] = defaultdict(dict)
    if fit:
        for step, stratum, term, level, value in fit.coefficients[[*KEY, "estimate"]].to_numpy(object, na_value=None):
            estimates[step, stratum][term, level] = value
    return estimates


def table_of(found: dict[int, dict[str, Estimates]]) -> pd.DataFrame:
    """Fit.coefficients, from the estimates of each step and stratum."""
    fits = [(step, name, estimates) for step, strata in found.items() for name, estimates in strata.items()]
    keys = [(step, name, *column.key) for step, name, estimates in fits for column in estimates.columns]
    table = pd.DataFrame(keys, columns=KEY, dtype=object).astype({"step": int, "stratum": str, "term": str})
    for name in dict.fromkeys(name for *_, estimates in fits for name in estimates.values):
        table[name] = np.concatenate([e.values.get(name, np.full(len(e.columns), np.nan)) for *_, e in fits])
    return table
