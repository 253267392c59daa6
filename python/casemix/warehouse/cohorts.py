"""Reads a model's cohort from the warehouse. SQL computes every variable; this only arranges them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from casemix.errors import CannotFit, CasemixError
from casemix.fitting.cohort import Cohort, Items
from casemix.fitting.spec import Spec
from casemix.warehouse.project import Project

# Harrell's percentiles, by the number of knots.
KNOT_PERCENTILES: dict[int, list[float]] = {
    3: [10, 50, 90],
    4: [5, 35, 65, 95],
    5: [5, 27.5, 50, 72.5, 95],
    6: [5, 23, 41, 59, 77, 95],
    7: [2.5, 18.33, 34.17, 50, 65.83, 81.67, 97.5],
}


@dataclass(frozen=True)
class Data:
    """counts: how many rows meet each of the spec's `counts`."""

    spec: Spec
    cohort: Cohort
    benchmarks: pd.DataFrame
    counts: dict[str, int]


def read_flow(project: Project, resolved: dict[str, Any]) -> pd.DataFrame:
    """`row_count` and `events` for each status. Those `scored` are the cohort."""
    try:
        flow = project.query(_queries(project, resolved)["flow"])
    except CasemixError:
        project.blame("condition_probes", spec=resolved)
        raise
    return flow.astype({"status": str}).set_index("status").sort_index()


def learn_knots(project: Project, resolved: dict[str, Any]) -> dict[str, list[float]]:
    """Knots do not depend on the outcome, so they are learned once. Under three distinct ones make a line."""
    knots = {}
    for name, spline in _queries(project, resolved)["splines"].items():
        values = project.query(spline["sql"])["x"].dropna().astype(float)
        found = np.percentile(values, KNOT_PERCENTILES[spline["knots"]]) if len(values) else []
        knots[name] = sorted({float(f"{knot:.8g}") for knot in found})
    return knots


def read_data(project: Project, resolved: dict[str, Any]) -> Data:
    queries = _queries(project, resolved)
    rows = project.query(queries["rows"])
    if rows.empty:
        raise CannotFit(f"{resolved['name']} has no rows with a known outcome here. Use another period, or more data.")
    project.free_memory()
    order = np.argsort(rows.pop("row_position").to_numpy())
    # Column by column, so that the rows are never in memory twice.
    columns = {name: _ordered(rows.pop(name), order) for name in list(rows)}

    aliases: dict[str, str] = {}
    for step in queries["steps"]:
        aliases |= {term["name"]: term["alias"] for term in step["terms"] if "alias" in term}
        aliases |= {term["by"]: term["by_alias"] for term in step["terms"] if term.get("by")}
        aliases |= {step["strata"]["variable"]: step["strata"]["alias"]} if step["strata"] else {}
    reached = {step["number"]: columns[f"reached_{step['number']}"] == 1 for step in queries["steps"]}
    cohort = Cohort(
        outcome=columns["observed"].astype(np.int8),
        patient=columns["patient"].astype(np.int64),
        facility=columns["facility"],
        month=columns["month_number"].astype(float),
        variables=pd.DataFrame(
            {name: columns[alias] for name, alias in aliases.items()}, range(len(order)), copy=False
        ),
        items={name: _items(project.query(sql), len(order)) for name, sql in queries["items"].items()},
        reached={number: rows_reached for number, rows_reached in reached.items() if not rows_reached.all()},
    )
    project.free_memory()
    return Data(
        Spec.from_resolved(resolved | {"steps": queries["steps"]}),
        cohort,
        pd.DataFrame(
            {label: columns[f"benchmark_{i}"] for i, label in enumerate(resolved["benchmarks"], 1)},
            dtype=float,
        ),
        {label: int(columns[f"count_{i}"].sum()) for i, label in enumerate(resolved["counts"], 1)},
    )


def _queries(project: Project, resolved: dict[str, Any]) -> dict[str, Any]:
    return project.macro("cohort_queries", spec=resolved)


def _ordered(column: pd.Series, order: np.ndarray) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _sorted_levels(column)[order]
    return pd.to_numeric(column).to_numpy()[order]


def _sorted_levels(column: pd.Series) -> pd.Categorical:
    """Levels arrive in the warehouse's row order, which must not change a fit."""
    levels = pd.Categorical(column)
    return levels.reorder_categories(sorted(levels.categories))


def _items(rows: pd.DataFrame, size: int) -> Items:
    items = _sorted_levels(rows["item"])
    entries = rows["value"].to_numpy(float), (rows["row_position"].to_numpy(int), items.codes)
    return Items(list(items.categories), sparse.csc_array(entries, shape=(size, len(items.categories))))
