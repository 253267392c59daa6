"""A unit is read by its parts, however they are spelled and put together."""

import duckdb
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.consumer import REPOSITORY
from support.macros import Macros

AMOUNTS = {
    "10*3": ["K", "Thou", "10^3", "x10E3", "10³", "\xd7 10(3)", "10**3", "1000", "10*3{cells}"],
    "10*9": ["10⁹", "x10^9", "10e9", "E9", "10x9", "billion", "Gpt", "X 10*9 cells"],
    "umol": ["µmol", "\u03bcmol", "mcmol", "micromoles"],
    "mg": ["mg", "mgm", "milligrams"],
    "g": ["g", "gm", "grams"],
}
VOLUMES = {
    "ul": ["uL", "µL", "mcL", "cumm", "cu.mm", "mm3", "mm^3", "mm³", "microlitre"],
    "dl": ["dL", "dl.", "100 mL", "deciliter"],
    "l": ["L", "litre", "liters"],
}


def spellings(parts):
    return st.sampled_from([(part, spelling) for part, spelled in parts.items() for spelling in spelled])


@pytest.fixture(scope="module")
def clean():
    with duckdb.connect() as database:
        query = f"select clean_unit from ({Macros(database).with_clean_units('(select ? as unit)')})"
        yield lambda unit: database.execute(query, [unit]).fetchone()[0]


@given(
    spellings(AMOUNTS), st.sampled_from(["/", " / ", " per "]), spellings(VOLUMES), st.sampled_from([str, str.upper])
)
def test_any_amount_over_any_volume(clean, amount, per, volume, case):
    assert clean(case(amount[1] + per + volume[1])) == f"{amount[0]}/{volume[0]}"


@pytest.mark.parametrize(
    ("seed", "column"), [("laps/casemix_lab_units", "spelling"), ("bands/casemix_point_bands", "unit")]
)
def test_the_seeds_spell_units_as_they_are_cleaned(clean, seed, column):
    units = sorted(set(pd.read_csv(REPOSITORY / f"seeds/{seed}.csv")[column]))
    assert [clean(unit) for unit in units] == units
