"""`casemix evaluate`: reads anyone's predictions as the package reads its inputs, and measures them."""

import math
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from casemix.errors import CasemixError
from casemix.files.reader import load_table
from casemix.validation.metrics import Metric, compare, evaluate
from casemix.warehouse.macros import Macros

TABLE = "predictions"
CERTAIN = "risks_of_0_or_1"
EXPECTED = {
    "yes_no": "yes or no. Code an event as 1, Y or TRUE, and the rest as 0, N or FALSE",
    "number": "probabilities. Give numbers from 0 to 1, not percentages or points",
}


def evaluate_file(path: Path, outcome: str, risk: str, against: str | None, threshold: float) -> list[Metric]:
    """Every metric is over the same rows: those that lack none of the columns. `rows_left_out` counts the rest."""
    with duckdb.connect() as database:
        load_table(database, TABLE, path)
        columns = [_read(database, path, outcome, "yes_no")]
        columns += [_read(database, path, name, "number") for name in (risk, against) if name is not None]
    is_complete = ~np.isnan(np.array(columns)).any(axis=0)
    observed, risks, *other = (column[is_complete] for column in columns)
    return [
        *evaluate(observed, risks, threshold),
        *(compare(observed, other[0], risks) if other else []),
        Metric(CERTAIN, int(np.isin(risks, (0, 1)).sum())),
        Metric("rows_left_out", int((~is_complete).sum())),
    ]


def flattened(metrics: Iterable[Metric]) -> dict[str, float | None]:
    """For JSON, which has no NaN or infinity."""
    numbers = {}
    for name, value, lower, upper in metrics:
        numbers[name] = value
        if not (math.isnan(lower) and math.isnan(upper)):
            numbers |= {f"{name}_lower": lower, f"{name}_upper": upper}
    return {name: number if math.isfinite(number) else None for name, number in numbers.items()}


def _read(database: duckdb.DuckDBPyConnection, path: Path, name: str, kind: str) -> NDArray:
    """A column as numbers, NaN where it is missing."""
    casemix = Macros(database)
    column = _column(casemix, path, name)
    if kind == "number" and column["type"] == "text":
        # A probability has no thousands, so a comma in one can only mark decimals.
        column = {**column, "sql": f"replace({column['sql']}, ',', '.')"}
    read = casemix.read_value(kind, column)
    query = f"select {read['given']} is not null, coalesce(cast({read['value']} as double), 'nan') from {TABLE}"
    given, value = database.sql(query).fetchnumpy().values()
    if wrong := int((given & ~((value >= 0) & (value <= 1))).sum()):
        raise CasemixError(f'{path}: {wrong:,} values of "{name}" are not {EXPECTED[kind]}.')
    return np.asarray(value)


def _column(casemix: Macros, path: Path, name: str) -> dict[str, Any]:
    found, key = casemix.columns_of(TABLE), casemix.column_key(name)
    if key not in found:
        # The other names are not listed, since they are a patient's values if the file has no header.
        closest = get_close_matches(key, found, 1)
        fix = f"Did you mean {found[closest[0]]['sql']}?" if closest else "Name one from its header."
        raise CasemixError(f'{path} has no column "{name}". {fix}')
    return casemix.unambiguous(str(path), found[key])
