"""Rebuild the seed casemix_surgery_codes: cd python && python -m tools.build_surgery_codes"""

import re
from collections.abc import Iterable, Iterator

from tools import sources
from tools.seed_files import MODEL_LABELLED, SEEDS, TOOLS, read_csv, write_csv

SEED = SEEDS / "surgery/casemix_surgery_codes.csv"
COLUMNS = ("code_set", "code_system", "prefix", "category", "source")
# Four characters reach the body part in ICD-10-PCS, and a run of ten numbers in CPT.
SHORTEST_PREFIX = 4

Row = tuple[str, str, str, str, str]


def covering_prefixes(chosen: set[str], all_codes: Iterable[str]) -> set[str]:
    """The shortest prefixes that match the chosen codes and no other."""
    stems = {code[:SHORTEST_PREFIX] for code in chosen}
    others = [code for code in all_codes if code[:SHORTEST_PREFIX] in stems and code not in chosen]
    too_wide = {prefix for code in others for prefix in prefixes_of(code)}
    return {next(prefix for prefix in prefixes_of(code) if prefix not in too_wide) for code in chosen}


def prefixes_of(code: str) -> list[str]:
    return [code[:length] for length in range(SHORTEST_PREFIX, len(code) + 1)]


def cpt_prefixes(ranges: list[str]) -> set[str]:
    """CPT's list is licensed, so a range stands for every number in it."""
    ends = [text.split("-") for text in ranges]
    chosen = {str(number) for end in ends for number in range(int(end[0]), int(end[-1]) + 1)}
    return covering_prefixes(chosen, map(str, range(10_000, 100_000)))


def pcs_prefixes(patterns: list[str], pcs_codes: list[str]) -> set[str]:
    pattern = re.compile("|".join(patterns))
    return covering_prefixes(set(filter(pattern.fullmatch, pcs_codes)), pcs_codes)


def abdominal_rows() -> Iterator[Row]:
    pcs_codes = sources.icd10pcs_codes()
    for procedure in read_csv(TOOLS / "abdominal_procedures.csv"):
        by_system = {
            "cpt": cpt_prefixes(procedure["cpt"].split()),
            "icd10pcs": pcs_prefixes(procedure["icd10pcs"].split(), pcs_codes),
            "cci": set(procedure["cci"].split()),
        }
        for system, prefixes in by_system.items():
            for prefix in prefixes:
                yield "abdominal", system, prefix, procedure["category"], MODEL_LABELLED


def pospom_rows() -> Iterator[Row]:
    for condition in read_csv(TOOLS / "pospom_conditions.csv"):
        for prefix in condition["prefixes"].split():
            yield "pospom", condition["code_system"], prefix, condition["category"], MODEL_LABELLED


def build() -> list[Row]:
    return sorted([*abdominal_rows(), *pospom_rows()])


if __name__ == "__main__":
    write_csv(SEED, COLUMNS, build())
