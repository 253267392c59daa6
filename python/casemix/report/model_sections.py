"""What the report says of each fitted model. It gives no counts, since two models' could be subtracted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from casemix.report.tables import Tables
from casemix.storage.cards import with_interval

METRICS = {
    "c_statistic": "c-statistic",
    "base_c_statistic": "c-statistic of the base risk alone",
    "c_statistic_gain": "Gain in c-statistic over the base risk",
    "idi": "Integrated discrimination improvement",
    "nri": "Net reclassification improvement",
    "brier_skill": "Brier skill",
    "calibration_slope": "Calibration slope (ideally 1)",
    "calibration_in_the_large": "Calibration in the large (ideally 0)",
}
# From the strictest test of a model to the most lenient.
METHODS = {
    "temporal": "On later months",
    "by_facility": "On other hospitals",
    "k_fold": "Cross-validated",
    "split": "On held-out stays",
    "bootstrap": "Bootstrap-corrected",
    "apparent": "On the fitted stays",
}


@dataclass
class ModelSection:
    """`metrics` has a row for each metric and a column for each method, at the last step.
    `steps` has the c-statistics of the model and other scores at each step, if it has several."""

    model: Any
    notes: pd.DataFrame
    metrics: pd.DataFrame
    steps: pd.DataFrame
    terms: pd.DataFrame
    outliers: dict[str, pd.DataFrame]


def model_sections(tables: Tables) -> Iterator[ModelSection]:
    models = tables["models"].query("is_active")
    is_other = ~models["model_name"].isin(tables["lead"]["model_name"])
    for model in models.iloc[np.argsort(is_other, kind="stable")].itertuples():
        notes, metrics, terms, signals = (
            tables[name][tables[name]["model_name"] == model.model_name]
            for name in ("notes", "metrics", "terms", "signals")
        )
        outliers = {side: signals[signals["signal"] == side].sort_values("facility_id") for side in ("high", "low")}
        yield ModelSection(model, notes, _headlines(metrics), _steps(metrics), terms.sort_values("place"), outliers)


def _headlines(metrics: pd.DataFrame) -> pd.DataFrame:
    last = metrics.query("subgroup == 'overall' and step == step.max()")
    texts = [with_interval(row.value, row.lower_bound, row.upper_bound) for row in last.itertuples()]
    table = last.assign(text=texts).pivot(index="metric", columns="method", values="text")
    table = table.reindex(index=list(METRICS), columns=list(METHODS)).dropna(how="all").dropna(how="all", axis=1)
    return table.rename(index=METRICS, columns=METHODS).fillna("")


def _steps(metrics: pd.DataFrame) -> pd.DataFrame:
    rows = metrics.query("metric == 'c_statistic'")
    for method, label in METHODS.items():
        if rows.loc[rows["method"] == method, "step"].nunique() > 1:
            return rows[rows["method"] == method].assign(method=label)
    return rows[:0]
