"""Lays the published tables out as one HTML file. It computes no statistic: the warehouse has done that."""

from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from casemix.report import charts
from casemix.report.comparison import Comparison, unless, yardstick_of
from casemix.report.model_sections import model_sections
from casemix.report.tables import read_tables
from casemix.storage.atomic import write_atomically
from casemix.terminal import counted
from casemix.warehouse.project import Project

REPORT = "report.html"


def write_report(project: Project, path: Path) -> None:
    tables = read_tables(project)
    comparison = Comparison(tables) if len(tables["lead"]) else None
    fewest = int(comparison.model["suppress_below"] if comparison else project.macro("setting", name="suppress_below"))
    environment = Environment(
        loader=PackageLoader("casemix.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": _shown, "counted": counted, "unless": unless}
    environment.tests["known"] = pd.notna
    page = environment.get_template("page.html").render(
        tables=tables,
        comparison=comparison,
        sections=list(model_sections(tables)),
        fewest=fewest,
        charts=charts,
        yardstick_of=yardstick_of,
    )
    write_atomically(path, page)


def _shown(value: object, pattern: str = ",.0f", missing: str = "\N{EN DASH}") -> str:
    return missing if pd.isna(value) else format(value, pattern)
