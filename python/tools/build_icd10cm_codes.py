"""Rebuild the seed casemix_icd10cm_codes: cd python && python -m tools.build_icd10cm_codes

A row for each code would be 74,000 rows, so a category's codes share one.
"""

from itertools import groupby

from tools import sources
from tools.seed_files import SEEDS, write_csv

SEED = SEEDS / "ccsr/casemix_icd10cm_codes.csv"


def build() -> list[tuple[str, str]]:
    codes = sorted({code[:6] for code in sources.ccsr_first_categories()})
    return [
        (category, " ".join(f".{code[3:]}" for code in branch))
        for category, branch in groupby(codes, lambda code: code[:3])
    ]


if __name__ == "__main__":
    write_csv(SEED, ("category", "endings"), build())
