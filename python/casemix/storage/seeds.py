"""The seeds that casemix writes. Every cell is text and none is empty, so every warehouse loads them alike."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import yaml

from casemix.errors import CasemixError
from casemix.storage.atomic import write_atomically

FORMAT = "1"
NONE = "none"
TEXT_TYPE = "{{ 'text' if target.type == 'postgres' else 'varchar(65535)' if target.type == 'redshift' else 'string' }}"

Row = tuple[str, ...]


@dataclass(frozen=True)
class Seed:
    """A kind of seed. `name` is that of its file and of the var that points to it; `tag` is the job that loads it."""

    name: str
    description: str
    columns: tuple[str, ...]
    tag: str = "casemix_risk"

    def path(self, folder: Path) -> Path:
        return folder / f"{self.name}.csv"

    def read(self, folder: Path) -> list[Row]:
        """The rows, without their format number; none if the seed has not been written yet."""
        path = self.path(folder)
        if not path.exists():
            return []
        try:
            with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
                header, *rows = [row for row in csv.reader(file) if row] or [[]]
        except csv.Error:
            raise self.damaged(folder, "a quotation mark is never closed") from None
        if newer := {row[0] for row in rows if row[0].isdigit()} - {FORMAT}:
            raise CasemixError(f"{path} is of format {max(newer)}, and this casemix reads {FORMAT}. Upgrade casemix.")
        if header != ["format", *self.columns] or any(
            len(row) != len(header) or row[0] != FORMAT or "" in row for row in rows
        ):
            raise self.damaged(folder, "its columns are not as casemix wrote them")
        return [tuple(row[1:]) for row in rows]

    def write(self, folder: Path, rows: Iterable[Sequence[str]]) -> None:
        declare(folder, self.name, self.description, ["format", *self.columns], self.tag)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([("format", *self.columns), *((FORMAT, *row) for row in rows)])
        write_atomically(self.path(folder), text.getvalue())

    def damaged(self, folder: Path, how: str) -> CasemixError:
        return CasemixError(
            f"{self.path(folder)} was edited or cut short: {how}.\n"
            "Restore it from version control, or delete it and run casemix again."
        )


def declare(folder: Path, name: str, description: str, columns: Sequence[str], tag: str) -> None:
    """Write, once, the YAML that keeps dbt from reading a seed's text as numbers."""
    path = folder / f"{name}.yml"
    if not path.exists():
        config = {"column_types": dict.fromkeys(columns, TEXT_TYPE), "quote_columns": False, "tags": [tag]}
        seed = {"name": name, "description": description, "config": config}
        write_atomically(path, yaml.safe_dump({"version": 2, "seeds": [seed]}, sort_keys=False, width=200))


def from_text(text: str | None) -> str:
    """Brackets keep "", "null" and "=1+1" as they are; %XX hides what seed loaders mangle."""
    if text is None:
        return NONE
    return "[" + re.sub(r"[%'\\\n\r]", lambda match: f"%{ord(match[0]):02X}", text) + "]"


def to_text(cell: str) -> str | None:
    return None if cell == NONE else unquote(cell[1:-1])


def from_number(number: float, digits: int = 12) -> str:
    """Rounded, so that noise in a solver's last bits does not make a new version."""
    return f"{number if abs(number) > 1e-90 else 0:.{digits}g}" if math.isfinite(number) else NONE


def to_number(cell: str) -> float:
    return math.nan if cell == NONE else float(cell)
