"""The seeds hold real codes, load on every warehouse, and equal what their build scripts write."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import duckdb
import pytest
import simple_icd_10
import yaml

from support.macros import Macros
from tools import build_diagnosis_groups, build_icd10cm_codes, build_spec_seeds, build_surgery_codes, sources
from tools.seed_files import SEEDS, read_csv

ALL_SEEDS = sorted(SEEDS.rglob("*.csv"))
CODE_SEEDS = [seed for seed in ALL_SEEDS if "prefix" in read_csv(seed)[0]]

# The WHO list is that of 2019. These codes were retired before it, or added for an emergency.
OTHER_WHO_CODES = {"D752", "I84", "U06", "U10", "U11", "U12", "U80", "U81", "U88", "U89"}
# Neither list may be shipped, so only the shape of these prefixes can be checked.
SHAPES = {"cci": r"1[A-Z]{2}\d{2}", "cpt": r"\d{4,5}"}


def each(seeds: list[Path]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("seed", seeds, ids=lambda seed: seed.stem)


def rows_of(name: str) -> list[dict[str, str]]:
    return read_csv(next(SEEDS.rglob(f"casemix_{name}.csv")))


def prefixes_of(codes: Iterable[str]) -> set[str]:
    return {code[:length] for code in codes for length in range(3, len(code) + 1)}


@cache
def who_codes() -> set[str]:
    codes = simple_icd_10.get_all_codes(with_dots=False)
    return {code for code in codes if re.fullmatch(r"[A-Z]\d{2,4}", code)} | OTHER_WHO_CODES


@cache
def real_prefixes() -> dict[str, set[str]]:
    cm, who = prefixes_of(sources.ccsr_first_categories()), prefixes_of(who_codes())
    return {
        "icd9cm": prefixes_of(sources.ccs_categories()),
        "icd10": cm | who,
        "icd10cm": cm,
        "icd10who": who,
        "icd10ca": who,
        "icd10pcs": prefixes_of(sources.icd10pcs_codes()),
    }


def is_real(system: str, prefix: str) -> bool:
    if system in SHAPES:
        return re.fullmatch(SHAPES[system], prefix) is not None
    return prefix in real_prefixes()[system]


def categories(seed: str, code_set: str) -> set[str]:
    return {row["category"] for row in rows_of(seed) if row["code_set"] == code_set}


@each(CODE_SEEDS)
def test_every_prefix_matches_a_real_code(seed):
    prefixes = {(row["code_system"], row["prefix"]) for row in read_csv(seed)}
    assert sorted(prefix for prefix in prefixes if not is_real(*prefix)) == []


@each(ALL_SEEDS)
def test_cells_survive_every_adapter(seed):
    """dbt-spark mangles these characters, and dbt reads an empty cell or the word null as null."""
    cells = {cell for row in read_csv(seed) for cell in row.values()}
    assert [cell for cell in cells if re.search(r"^\s*(null)?\s*$|['\\%{}]", cell, re.IGNORECASE)] == []
    assert b"\r" not in seed.read_bytes()


@each(ALL_SEEDS)
def test_no_row_repeats(seed):
    lines = seed.read_text(encoding="utf-8").splitlines()
    assert len(lines) == len(set(lines))


@each(ALL_SEEDS)
def test_every_column_is_described(seed):
    entries = [entry for path in seed.parent.glob("*.yml") for entry in yaml.safe_load(path.read_bytes())["seeds"]]
    (entry,) = (entry for entry in entries if entry["name"] == seed.stem)
    assert [column["name"] for column in entry["columns"] if column["description"]] == list(read_csv(seed)[0])


def test_seeds_stay_small_enough_to_load_quickly():
    assert sum(len(read_csv(seed)) for seed in ALL_SEEDS) < 15_000


@pytest.mark.parametrize(
    "script", [build_diagnosis_groups, build_icd10cm_codes, build_surgery_codes], ids=lambda s: s.SEED.stem
)
def test_build_script_reproduces_its_seed(script):
    assert [tuple(row.values()) for row in read_csv(script.SEED)] == script.build()


@each(list(build_spec_seeds.SEEDS_AND_ROWS))
def test_the_seeds_of_the_specs_agree_with_their_yaml(seed):
    """To mend it, run: cd python && python -m tools.build_spec_seeds."""
    assert read_csv(seed) == build_spec_seeds.SEEDS_AND_ROWS[seed]()


@pytest.mark.parametrize(
    ("seed", "code_set", "count"),
    [
        ("comorbidity_codes", "charlson", 17),
        ("comorbidity_codes", "charlson_deyo", 17),
        ("comorbidity_codes", "elixhauser", 31),
        ("pediatric_codes", "pediatric", 37),
        ("infarction_codes", "infarction", 5),
        ("surgery_codes", "abdominal", 15),
        ("surgery_codes", "pospom", 15),
    ],
)
def test_code_set_has_all_its_categories(seed, code_set, count):
    assert len(categories(seed, code_set)) == count


def test_every_surgical_category_has_points():
    def scored(score: str) -> set[str]:
        return {row["category"] for row in rows_of("surgery_points") if row["score"] == score}

    procedures = categories("surgery_codes", "abdominal") | {"other"}
    assert scored("pospom_procedure") == scored("s_mpm_procedure") == procedures
    assert scored("pospom_condition") == categories("surgery_codes", "pospom")


def test_a_prefix_has_one_diagnosis_group():
    keys = [(row["code_system"], row["prefix"], row["seventh"]) for row in rows_of("diagnosis_group_codes")]
    assert len(keys) == len(set(keys))


def test_every_diagnosis_group_has_a_name():
    used = {row["category"] for row in rows_of("diagnosis_group_codes")}
    assert used <= {row["diagnosis_group"] for row in rows_of("diagnosis_groups")}


def test_every_who_category_has_a_diagnosis_group():
    rows = rows_of("diagnosis_group_codes")
    grouped = {row["prefix"] for row in rows if row["code_system"] in ("icd10", "icd10who")}
    assert sorted({code[:3] for code in who_codes()} - grouped) == []


def test_the_scores_of_a_code_set_share_its_categories_and_rules():
    """A category with two sets of rules would be two conditions, and earn its points twice."""
    weights = rows_of("index_weights")
    listed = {(row["code_set"], row["category"]) for seed in CODE_SEEDS for row in read_csv(seed) if "code_set" in row}
    rules = {
        (row["code_set"], row["category"], row["replaced_by"], row["count_principal"], row["count_complications"])
        for row in weights
    }
    assert len(rules) == len({rule[:2] for rule in rules})
    assert len(weights) == len({(row["score"], row["category"]) for row in weights})
    assert len({(row["score"], row["code_set"], row["combine"]) for row in weights}) == len(
        {r["score"] for r in weights}
    )
    assert {row["combine"] for row in weights} <= {"sum", "max"}
    for code_set, category, severe, *counting in rules:
        assert (code_set, category) in listed
        assert severe == "none" or (code_set, severe) in listed
        assert set(counting) <= {"yes", "no", "var"}


@pytest.mark.parametrize("code_set", ["charlson", "elixhauser", "pediatric"])
def test_a_wide_table_has_a_flag_for_each_weighted_condition(code_set):
    flags = Macros(duckdb.connect()).wide_columns([code_set])["flags"].values()
    assert set(flags) == categories("index_weights", code_set)
