"""A fitted model as plain rows: what the seed stores and SQL scores."""

from dataclasses import dataclass, field

import pandas as pd

INTERCEPT = "intercept"
UNSTRATIFIED = "all"
KEY = ["step", "stratum", "term", "level"]


@dataclass(frozen=True)
class Fit:
    """A row's log odds are, over the coefficients of its stratum that apply to it, the sum of

        estimate * (coalesce(x, fill) - center) / scale

    where x is the number, or 1 for the intercept, the row's own level of a category, or a flag that it has.
    A level or item without a coefficient adds nothing.

    coefficients: KEY and `estimate`, and where they apply (else NaN or no column) `std_error`, `center` (0),
        `scale` (1), `fill`, `points`, `degrees_of_freedom`, `lower_bound` and `upper_bound`.
        `level` is a category's level, an item or a level of `by`, and None for a plain number.
    pools: for each stratified step, the stratum of each level. The key None takes levels not seen in fitting.
    notes: sentences for the model card on what fitting chose, such as where Firth's penalty was needed.
    warnings: sentences for the model card on what a reader should distrust.
    """

    coefficients: pd.DataFrame
    pools: dict[int, dict[str | None, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
