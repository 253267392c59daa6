"""A page on each fitted model, for whoever reviews the pull request that adds it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from casemix.storage.atomic import write_atomically
from casemix.storage.models import Model
from casemix.storage.validations import read_metrics

HEADLINE_METRICS = [
    "c_statistic",
    "c_statistic_gain",
    "idi",
    "nri",
    "brier",
    "brier_skill",
    "nagelkerke_r2",
    "calibration_slope",
    "calibration_in_the_large",
    "ici",
]


def write_card(folder: Path, model: Model) -> None:
    spec, fit, depends_on = model.spec, model.fit, model.spec["depends_on"]
    outcome = spec["outcome"].get("column") or "death within {death_within_days} days of {of}".format(**spec["outcome"])
    sections = [
        f"# {model.name} {model.version}",
        _text(f"{spec['description']} Fitted by casemix, on the population below. Outcome: {outcome}.".strip()),
        *_section("Warnings", _bullets(fit.warnings)),
        *_section("Population", _table(["", "Rows"], model.cohort)),
        *_section("Exclusions", _table(["Status", "Condition"], spec["exclude"])),
        *_section("Terms", _table(["Step", "Strata", "Term", "Coefficients"], _terms(fit.coefficients))),
        *_section("Notes", _bullets(fit.notes)),
        *_section("Metrics", _table(["Method", "Step", "Metric", "Value"], headlines(read_metrics(folder, model)))),
        *_section(
            "Settings",
            _table(["Var", "Value"], ((f"casemix_{k}", v) for k, v in depends_on["settings"].items())),
        ),
        *_section("Mapping versions", _table(["Map", "Version"], depends_on["maps"].items())),
        *_section("Inputs", _table(["Input", "At the fit"], depends_on["inputs"].items())),
    ]
    write_atomically(folder / "cards" / f"{model.name}-{model.version}.md", "\n\n".join(sections) + "\n")


def headlines(metrics: pd.DataFrame) -> list[tuple[str, int, str, str]]:
    rows = metrics[(metrics["subgroup"] == "overall") & metrics["metric"].isin(HEADLINE_METRICS)]
    return [
        (r.method, r.step, r.metric, with_interval(r.value, r.lower_bound, r.upper_bound)) for r in rows.itertuples()
    ]


def with_interval(value: float, lower: float, upper: float) -> str:
    if pd.isna(value):
        return "undefined"
    if isinstance(value, int) or (abs(value) >= 1 and float(value).is_integer() and pd.isna(lower)):
        return f"{value:,.0f}"
    return f"{value:z.3f}" + ("" if pd.isna(lower) else f" ({lower:z.3f} to {upper:z.3f})")


def _terms(coefficients: pd.DataFrame) -> Iterable[Sequence[object]]:
    for (step, term), rows in coefficients.groupby(["step", "term"], sort=False):
        yield step, rows["stratum"].nunique(), term, len(rows)


def _section(title: str, body: str) -> list[str]:
    return [f"## {title}", body] if body else []


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(_text, row)) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(headers)} |", "|" + " --- |" * len(headers), *lines]) if lines else ""


def _text(value: object) -> str:
    """Keeps users' text from being read as Markdown, HTML or, since dbt parses .md files, Jinja."""
    return re.sub(r"[{}|*\[\\&\n]|<(?=\S)", lambda match: f"&#{ord(match[0])};", str(value))
