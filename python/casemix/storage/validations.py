"""The results of validation, by model version and method."""

from operator import itemgetter
from pathlib import Path

import pandas as pd

from casemix.storage.models import Model
from casemix.storage.seeds import Row, Seed, from_number, from_text, to_number, to_text

NUMBERS = ["value", "lower_bound", "upper_bound"]
SEED = Seed(
    "casemix_validations",
    "How well each version of each model predicts. Written by casemix fit and casemix validate.",
    ("model_name", "model_version", "method", "step", "subgroup", "metric", *NUMBERS),
)


def store_metrics(folder: Path, model: Model, method: str, metrics: pd.DataFrame) -> None:
    """Replaces what was stored for this version and method, and keeps the rest."""
    key = (model.name, model.version, method)
    columns = metrics[["step", "subgroup", "metric", *NUMBERS]].itertuples(index=False)
    added: list[Row] = [
        (*key, str(step), from_text(subgroup), metric, *(from_number(number, digits=9) for number in numbers))
        for step, subgroup, metric, *numbers in columns
    ]
    kept = [row for row in SEED.read(folder) if row[:3] != key]
    SEED.write(folder, sorted(kept + added, key=itemgetter(0, 1, 2)))


def read_metrics(folder: Path, model: Model) -> pd.DataFrame:
    try:
        rows = [
            (method, int(step), to_text(subgroup), metric, *map(to_number, numbers))
            for name, version, method, step, subgroup, metric, *numbers in SEED.read(folder)
            if (name, version) == (model.name, model.version)
        ]
    except ValueError:
        raise SEED.damaged(folder, "a number is not as casemix wrote it") from None
    return pd.DataFrame(rows, columns=list(SEED.columns[2:]))
