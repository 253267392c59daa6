"""Rebuild the seed casemix_diagnosis_group_codes: cd python && python -m tools.build_diagnosis_groups

A code takes the group of its longest prefix, so a prefix needs a row only where its group differs from
that of the prefix above it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tools import sources
from tools.ccsr_defaults import default_category
from tools.seed_files import MODEL_LABELLED, SEEDS, TOOLS, read_csv, write_csv

SEED = SEEDS / "ccsr/casemix_diagnosis_group_codes.csv"
COLUMNS = ("code_system", "prefix", "seventh", "category", "source")
CATEGORY_LENGTH = 3
# The flavours of ICD-10 agree on four characters. Beyond those, each country has its own meanings.
SHARED_LENGTH = 4

Groups = dict[str, str]  # code -> group
Row = tuple[str, str, str, str, str]


def seventh_class(code: str) -> str:
    seventh = code[6:]
    if seventh == "S":
        return "sequela"
    return "subsequent" if seventh and seventh in "DEFGHJKMNPQR" else "initial"


def branches(groups: Groups, length: int) -> dict[str, Groups]:
    """Split the codes that have `length` characters or more by their prefix of that length."""
    codes = sorted(code for code in groups if len(code) >= length)
    return {
        prefix: {code: groups[code] for code in branch} for prefix, branch in groupby(codes, lambda code: code[:length])
    }


def usual_group(prefix: str, groups: Groups) -> str:
    """The group of most branches under a prefix. A tie goes to the last, which is the least specific."""
    if prefix in groups:
        return groups[prefix]
    votes = [usual_group(*branch) for branch in branches(groups, len(prefix) + 1).items()]
    return Counter(reversed(votes)).most_common(1)[0][0]


def compress(prefix: str, groups: Groups, inherited: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Yield the (prefix, seventh, group) rows that give every code under a prefix its group."""
    by_class: dict[str, Groups] = {}
    for code, group in groups.items():
        by_class.setdefault(seventh_class(code), {})[code] = group
    usual = {seventh: usual_group(prefix, codes) for seventh, codes in by_class.items()}
    for seventh, group in usual.items():
        if group != inherited.get(seventh):
            yield prefix, seventh if len(usual) > 1 else "any", group
    for branch in branches(groups, len(prefix) + 1).items():
        yield from compress(*branch, usual)


def prefix_rows(groups: Groups) -> Iterator[tuple[str, str, str]]:
    for category in branches(groups, CATEGORY_LENGTH).items():
        yield from compress(*category, {})


def icd9_rows() -> Iterator[Row]:
    for prefix, seventh, group in prefix_rows(sources.ccs_categories()):
        yield "icd9cm", prefix, seventh, group, "ahrq_ccs_2015"


def icd10_rows() -> Iterator[Row]:
    titles = sources.icd10cm_titles()
    groups = {
        code: default_category(code, titles[code], first) for code, first in sources.ccsr_first_categories().items()
    }
    for prefix, seventh, group in prefix_rows(groups):
        is_shared = len(prefix) <= SHARED_LENGTH and seventh in ("any", "initial")
        yield "icd10" if is_shared else "icd10cm", prefix, seventh, group, "ahrq_ccsr_2023_1"


def who_rows() -> Iterator[Row]:
    """Codes that ICD-10-CM lacks hold for every flavour; those that it uses differently, for the others."""
    taken = {code[:length] for code in sources.ccsr_first_categories() for length in (3, 4)}
    for entry in read_csv(TOOLS / "who_groups.csv"):
        for prefix in entry["prefixes"].split():
            for system in ("icd10ca", "icd10who") if prefix in taken else ("icd10",):
                yield system, prefix, "any", entry["category"], MODEL_LABELLED


def build() -> list[Row]:
    return sorted([*icd9_rows(), *icd10_rows(), *who_rows()])


if __name__ == "__main__":
    write_csv(SEED, COLUMNS, build())
