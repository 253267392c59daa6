"""Finds the separator and the header in the first lines of a text file."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from casemix.errors import CasemixError

# A comma comes last, since it also marks decimals in files that another of these separates.
DELIMITERS = "\t;|,"
NUMBER_OR_DATE = re.compile(r"[-+\d\s.,:/]+")


class Layout(NamedTuple):
    """names: one for each column, empty for a column without. header_end: the lines up to the first row."""

    delimiter: str
    names: list[str]
    header_end: int


def find_layout(lines: list[str], path: Path) -> Layout:
    """The header is the first row that names most of the columns in use. What is above it is a title."""
    if not lines:
        raise CasemixError(f"{path} is empty. Export it again, or remove it.")
    delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(_rows(lines, delimiter)))
    rows = _rows(lines, delimiter)
    _, width = _regularity(rows)
    in_use = {column for cells in rows.values() if len(cells) == width for column, cell in enumerate(cells) if cell}
    for end, cells in rows.items():
        if 2 * sum(bool(cell) and not NUMBER_OR_DATE.fullmatch(cell) for cell in cells) > len(in_use):
            _require_distinct(cells, path)
            named = max(number for number, cell in enumerate(cells, 1) if cell)
            # Every row may end in separators. But a row with more cells than the others has slipped sideways.
            spare = width - named if max(in_use, default=0) < named else 0
            return Layout(delimiter, cells[:named] + [""] * spare, end)
    raise CasemixError(f"{path} has no header. Add a first line that names the columns.")


def _rows(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """The trimmed cells of each row, by the number of its last line."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return {reader.line_num: [cell.strip() for cell in cells] for cells in reader}  # noqa: B035


def _regularity(rows: dict[int, list[str]]) -> tuple[int, int]:
    """How many rows have the usual number of cells, and that number. Rows that were not split count for nothing."""
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def _require_distinct(names: list[str], path: Path) -> None:
    """The names stay out of the message, since they are a patient's values if the file has no header."""
    first: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if name and first.setdefault(name.lower(), number) != number:
            raise CasemixError(
                f"{path}: columns {first[name.lower()]} and {number} have the same name. Rename or delete one."
            )
