"""Choices that the schema shares with the code that acts on them. It imports little, since `--help` reads it."""

from typing import Literal

VALIDATION_METHODS = ("apparent", "bootstrap", "by_facility", "k_fold", "split", "temporal")
# Harrell's percentiles, by the number of knots.
KNOT_PERCENTILES: dict[int, list[float]] = {
    3: [10, 50, 90],
    4: [5, 35, 65, 95],
    5: [5, 27.5, 50, 72.5, 95],
    6: [5, 23, 41, 59, 77, 95],
    7: [2.5, 18.33, 34.17, 50, 65.83, 81.67, 97.5],
}

Imputation = Literal["chained", "mean"]
