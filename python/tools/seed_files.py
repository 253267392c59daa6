"""Reading the tables beside the build scripts, and writing seeds."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

TOOLS = Path(__file__).parent
SEEDS = TOOLS.parents[1] / "seeds"
MODEL_LABELLED = "model-labelled"


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])
