"""All that the report reads. Every count in it comes from a table that is fit to publish."""

import pandas as pd

from casemix.errors import CasemixError
from casemix.warehouse.project import Project

Tables = dict[str, pd.DataFrame]

PUBLISHED = [
    *("feeds", "mortality", "trend", "funnel", "groups", "risk_bands"),
    *("scores", "cohort", "quality", "signals", "terms", "checks", "baseline"),
]
QUERIES = {name: (f"casemix__published_{name}", "select * from {}") for name in PUBLISHED} | {
    "lead": (
        "int_casemix__model_totals",
        "select model_name, first_date, last_date, suppress_below from {} where is_lead",
    ),
    "models": ("casemix__models", "select * from {} order by model_name"),
    "notes": ("casemix__model_notes", "select * from {} order by kind desc, note"),
    "metrics": (
        "casemix__model_metrics",
        "select * from {} where subgroup = 'overall' or subgroup like 'score:%' order by step, method",
    ),
}


def read_tables(project: Project) -> Tables:
    if not project.is_built("casemix__published_checks"):
        raise CasemixError("The reporting tables are not built. Run `dbt build`, then `casemix report` again.")
    tables = {
        name: _plain(project.query(sql.format(project.relation(model)))) for name, (model, sql) in QUERIES.items()
    }
    _require_same_settings(project, tables)
    labels = _labels(tables["mortality"])
    for table in tables.values():
        if "facility_id" in table:
            table["facility_id"] = (
                table["facility_id"].astype("str").map(lambda name: labels.get(name, name)).astype("str")
            )
    return tables


def _labels(cells: pd.DataFrame) -> pd.Series:
    """What the page calls each facility_id: its name, with the identifier if another has that name too."""
    names = cells.dropna(subset="facility_name").groupby("facility_id")["facility_name"].first().astype("str")
    return names.mask(names.duplicated(keep=False), names + " (" + names.index.astype("str") + ")")


def _require_same_settings(project: Project, tables: Tables) -> None:
    """The page must not claim another model, or a stricter threshold, than the tables were built with."""
    model, fewest = (project.macro("setting", name=name) for name in ("report_model", "suppress_below"))
    is_other_model = model and (tables["lead"]["model_name"] != model).any()
    if is_other_model or any((tables[name]["suppress_below"] < fewest).any() for name in ("lead", "terms")):
        raise CasemixError(
            "The reporting tables were built with another casemix_report_model or casemix_suppress_below. "
            "Run `dbt build --select tag:casemix_reporting` with the same vars, then `casemix report` again."
        )


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """Undoes the compact types of a query, which do not sort, join or sum as one expects."""
    texts, numbers = frame.select_dtypes("category"), frame.select_dtypes("int8")
    return frame.astype(dict.fromkeys(texts, "str") | dict.fromkeys(numbers, "float"))
