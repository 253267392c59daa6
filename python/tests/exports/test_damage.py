"""Valid inputs, damaged at random: no traceback, and no score that changes without a word."""

import random

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casemix.demo.hospitals import simulate
from casemix.errors import CasemixError
from casemix.files.reader import load_table
from support.consumer import SCORES
from support.macros import Macros

pytestmark = pytest.mark.slow_on_postgres

STAYS = 600
HARMLESS = [str.upper, str.lower, " {} ".format, "{}\r\n".format, "\xa0{}\t".format]
# None of these turns a value into another valid one, which nothing could notice.
HARMFUL = ["{}?".format, "'{}\\".format, "#VALUE!", "77777777", "-1e999", "2023-02-30 25:61", "{{ x }}"]
COLUMNS = {
    "encounters": ["arrived_at", "admitted_at", "discharged_at", "age_years", "admission_type", "died_in_hospital"],
    "diagnoses": ["code", "code_system", "is_principal", "present_on_admission"],
    "procedures": ["code", "code_system", "performed_at"],
    "labs": ["value", "unit", "collected_at"],
}


def test_a_stay_scores_as_its_clean_twin_or_is_reported(new_consumer, warehouse):
    rng = random.Random(9)
    clean = {
        name: rows.astype("string").reset_index(drop=True) for name, rows in simulate(STAYS).items() if name in COLUMNS
    }
    twins = {name: rows.assign(encounter_id=rows["encounter_id"] + "-twin") for name, rows in clean.items()}
    twins["encounters"]["patient_id"] += "-twin"
    harmed = set()
    for stay in twins["encounters"]["encounter_id"]:
        name = rng.choice([name for name, rows in twins.items() if (rows["encounter_id"] == stay).any()])
        rows = twins[name]
        cell = rng.choice(rows.index[rows["encounter_id"] == stay]), rng.choice(COLUMNS[name])
        if pd.notna(rows.at[cell]):
            damage = rng.choice(HARMLESS + HARMFUL)
            rows.at[cell] = damage(rows.at[cell]) if callable(damage) else damage
            harmed |= {stay} if damage in HARMFUL else set()

    tables = {name: pd.concat([clean[name], twins[name]]) for name in clean}
    consumer = new_consumer(warehouse, tables, casemix_max_unreadable_share=1).build(*SCORES)
    stays = consumer.read("casemix__encounters", "encounter_id")[["age_years", "died_in_hospital"]]
    scores = consumer.read("casemix__encounter_scores", "encounter_id").combine_first(stays).astype(str).fillna("")
    ids = twins["encounters"]["encounter_id"]
    changed = {stay for stay in ids if not scores.loc[stay].equals(scores.loc[stay.removesuffix("-twin")])}
    reported = set(
        consumer.query("select encounter_id from casemix__data_quality_rows where severity = 'error'")["encounter_id"]
    )
    assert len(changed) > STAYS / 10
    assert changed <= reported <= harmed


FILE = b"encounter_id,admitted_at,age_years,note\n" + b'17,2024-01-25 10:00,61.5,"Secret, x"\n' * 5


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(FILE)),
            st.integers(0, 9),
            st.sampled_from([b"", b'"', b",", b";", b"\n", b"\r", b"\0", b"\xff", b"/"]),
        ),
        max_size=3,
    )
)
def test_a_damaged_file_is_read_or_refused_without_its_values(tmp_path_factory, edits):
    content, path = FILE, tmp_path_factory.getbasetemp() / "encounters.csv"
    for start, length, replacement in edits:
        content = content[:start] + replacement + content[start + length :]
    path.write_bytes(content)
    with duckdb.connect() as database:
        try:
            load_table(database, "given", path)
            database.sql(Macros(database).read_input("encounters", "given")).fetchall()
        except CasemixError as error:
            assert "Secret" not in str(error)
