"""Reads a model's cohort from the warehouse. SQL computes every variable; this only arranges them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from casemix.errors import CannotFit, CasemixError
from casemix.fitting.cohort import Cohort, Items
from casemix.fitting.spec import Spec
from casemix.specs.choices import KNOT_PERCENTILES
from casemix.warehouse.cohort_queries import CohortQueries, within
from casemix.warehouse.project import Project


@dataclass(frozen=True)
class Data:
    """counts: how many rows meet each of the spec's `counts`."""

    spec: Spec
    cohort: Cohort
    benchmarks: pd.DataFrame
    counts: dict[str, int]

    @property
    def fitted_rows(self) -> NDArray[np.bool_]:
        """(n,) the rows of the patients who are not in the spec's holdout."""
        return self.cohort.patient_ranks() >= self.spec.holdout


def read_flow(project: Project, resolved: dict[str, Any]) -> pd.DataFrame:
    """`row_count` and `events` for each status. Those `scored` are the cohort."""
    try:
        flow = project.query(CohortQueries(project, resolved).flow())
    except CasemixError:
        _require_valid_conditions(project, resolved)
        raise
    return flow.astype({"status": str}).set_index("status").sort_index()


def unseen_code_systems(project: Project, resolved: dict[str, Any], systems: list[str]) -> list[str]:
    """Those of `systems` that have too few stays to learn from, or are one hospital's and would absorb its ratio."""
    grain = project.macro("grains")[resolved["grain"]]
    stays = project.query(f"""
        select count(case when principal_code like 'icd9cm:%' then 1 end) as icd_9, count(principal_code) as coded
        from {grain["features"]} as features
        where {within(resolved["period"], grain["date"])}
        group by facility_id
    """).astype(int)
    coded, unseen = stays["coded"].sum(), []
    for system in systems:
        counts = stays["icd_9"] if system.endswith("ICD-9") else stays["coded"] - stays["icd_9"]
        is_rare = counts.sum() < min(coded / 20, 2000)
        is_one_hospitals = len(stays) > 1 and counts.max() > 0.9 * counts.sum() and counts.sum() <= coded / 2
        unseen += [system] if is_rare or is_one_hospitals else []
    return unseen


def read_feed(project: Project, resolved: dict[str, Any]) -> dict[tuple[str, str], float]:
    """Each measure of the fitted stays' feed, among deaths and survivors. Rounded down, to hide counts."""
    rows = project.query(CohortQueries(project, resolved).feed_measures())
    return {(row.measure, row.among): math.floor(100 * row.value + 1e-6) / 100 for row in rows.itertuples()}


def learn_knots(project: Project, resolved: dict[str, Any]) -> dict[str, list[float]]:
    """Knots do not depend on the outcome, so they are learned once. Under three distinct ones make a line."""
    queries, knots = CohortQueries(project, resolved), {}
    for term in queries.terms:
        if term.get("knots") and term["name"] == term["group"]:
            values = project.query(queries.values(term))["x"].dropna().astype(float)
            found = np.percentile(values, KNOT_PERCENTILES[term["knots"]]) if len(values) else np.empty(0)
            knots[term["name"]] = sorted({float(f"{knot:.8g}") for knot in found})
    return knots


def read_data(project: Project, resolved: dict[str, Any]) -> Data:
    queries = CohortQueries(project, resolved)
    rows = project.query(queries.rows())
    if rows.empty:
        raise CannotFit(f"{resolved['name']} has no rows with a known outcome here. Use another period, or more data.")
    project.free_memory()
    order = np.argsort(rows.pop("row_position").to_numpy())
    # Column by column, so that the rows are never in memory twice.
    columns = {name: _ordered(rows.pop(name), order) for name in list(rows)}

    item_terms = [term for term in queries.terms if term["kind"] in ("flags", "values")]
    reached = {step["number"]: columns[f"reached_{step['number']}"] == 1 for step in queries.steps}
    cohort = Cohort(
        outcome=columns["observed"].astype(np.int8),
        patient=columns["patient"].astype(np.int64),
        facility=columns["facility"],
        month=columns["month_number"].astype(float),
        variables=pd.DataFrame(
            {name: columns[alias] for name, alias in queries.aliases.items()}, range(len(order)), copy=False
        ),
        items={term["name"]: _items(project.query(queries.items(term)), len(order)) for term in item_terms},
        reached={number: rows_reached for number, rows_reached in reached.items() if not rows_reached.all()},
    )
    project.free_memory()
    return Data(
        Spec.from_resolved(resolved | {"steps": queries.steps}),
        cohort,
        pd.DataFrame(
            {label: columns[f"benchmark_{i}"] for i, label in enumerate(resolved["benchmarks"], 1)},
            dtype=float,
        ),
        {label: int(columns[f"count_{i}"].sum()) for i, label in enumerate(resolved["counts"], 1)},
    )


def _require_valid_conditions(project: Project, resolved: dict[str, Any]) -> None:
    """A warehouse's error does not name the key at fault, so each piece of SQL in the spec is tried alone."""
    exclusions = [*resolved["exclude"], *(pair for step in resolved["steps"] for pair in step["exclude"].items())]
    conditions = [
        *(
            ("population" if status == "outside_population" else f"exclude: {status}", sql)
            for status, sql in exclusions
        ),
        *((f"counts: {label}", sql) for label, sql in resolved["counts"].items()),
    ]
    features = project.macro("grains")[resolved["grain"]]["features"]
    for key, condition in conditions:
        try:
            project.query(f"select count(*) as n from {features} as features where {condition}")
        except CasemixError as error:
            raise CasemixError(f"casemix_models: {resolved['name']}: {key} is not a valid condition. {error}") from None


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
