"""What the report says of each fitted model. It gives no count, since the models' stays overlap."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from casemix.report.charts import SCORES
from casemix.report.tables import Tables
from casemix.storage.cards import with_interval
from casemix.validation.metrics import Z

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
# From the sternest test of a model to the mildest.
METHODS = {
    "temporal": "On later months",
    "by_facility": "On other hospitals",
    "k_fold": "Cross-validated",
    "split": "On held-out stays",
    "bootstrap": "Bootstrap-corrected",
    "apparent": "On the fitted stays",
}
MAX_TERMS = 8


@dataclass
class ModelSection:
    """`metrics` has a row for each metric and a column for each method, at the last step.
    `steps` has the c-statistics of the model and other scores at each step, if it has several."""

    model: Any
    notes: pd.DataFrame
    metrics: pd.DataFrame
    steps: pd.DataFrame
    terms: pd.DataFrame
    outliers: dict[str, list[str]]


def model_sections(tables: Tables, fewest: int) -> Iterator[ModelSection]:
    models = tables["models"].query("is_active")
    is_other = ~models["model_name"].isin(tables["lead"]["model_name"])
    for model in models.iloc[np.argsort(is_other, kind="stable")].itertuples():
        notes, metrics, coefficients, signals = (
            tables[name][tables[name]["model_name"] == model.model_name]
            for name in ("notes", "metrics", "coefficients", "signals")
        )
        outliers = {side: sorted(signals.loc[signals["signal"] == side, "facility_id"]) for side in ("high", "low")}
        yield ModelSection(model, notes, _headlines(metrics), _steps(metrics), _terms(coefficients, fewest), outliers)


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


def _terms(coefficients: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """The points, or else the strongest terms of the last step, as medians over any strata."""
    rows = coefficients.query("step == step.max() and estimate != 0")
    if rows["points"].notna().any():
        points = rows.dropna(subset="points").sort_values(["points", "term"], ascending=[False, True])
        return points[["term", "points"]]
    # A variance is at least one over the deaths behind it, so a wide interval would hint at a small count.
    margin = Z * rows["std_error"].where(rows["std_error"] ** 2 * fewest < 1)
    terms = rows.assign(
        odds_ratio=np.exp(rows["estimate"] / rows["scale"]),
        lower=np.exp(rows["lower_bound"].where(margin.notna()).fillna(rows["estimate"] - margin) / rows["scale"]),
        upper=np.exp(rows["upper_bound"].where(margin.notna()).fillna(rows["estimate"] + margin) / rows["scale"]),
        strength=(rows["estimate"] / rows["std_error"].fillna(1)).abs(),
    )
    columns = ["odds_ratio", "strength"] + (["lower", "upper"] if rows["stratum"].nunique() == 1 else [])
    terms = terms.groupby(["variable", "term"], as_index=False)[columns].median()
    # Scores lead, since a point's effect looks small, and no variable fills the table with its levels.
    terms = terms.assign(is_score=terms["term"].isin(SCORES)).sort_values(["is_score", "strength"], ascending=False)
    return terms.groupby("variable").head(2).head(MAX_TERMS)
