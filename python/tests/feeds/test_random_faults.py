"""Faults drawn at random. For the docs, set CASEMIX_TEST_NETWORKS=20 and add -s."""

import os

import numpy as np
import pandas as pd
import pytest

from support.feeds import RATIOS, Hospital, fitted_consumer, load, ratios, unexplained_moves

NETWORKS = int(os.environ.get("CASEMIX_TEST_NETWORKS", "2"))
SIZES = [4_000, 1_500, 8_000]
# A stay without a key of its own stops the build, and any text may be a facility's name.
COLUMNS = {
    "encounters": [
        *("patient_id", "arrived_at", "admitted_at", "discharged_at", "age_years", "sex", "admission_type"),
        *("service", "died_in_hospital", "death_date", "transferred_out"),
    ],
    "diagnoses": ["encounter_id", "code", "code_system", "is_principal", "present_on_admission"],
    "labs": ["encounter_id", "test", "value", "unit", "collected_at"],
}


def with_random_fault(hospital, random):
    """The hospital with one fault, and what it is."""
    action = random.choice(["blank", "garble", "drop", "duplicate", "stop"], p=[0.33, 0.33, 0.17, 0.1, 0.07])
    table = "encounters" if action in ("duplicate", "stop") else random.choice(list(COLUMNS), p=[0.45, 0.25, 0.3])
    table = random.choice(["diagnoses", "labs"]) if action == "drop" else table
    rows, column = getattr(hospital, table), random.choice(COLUMNS[table])

    days = random.choice([30, 90, 200, 400, 800, 1200])
    days = max(days, int(17 * 1095 / hospital.encounters["died"].sum())) if action == "stop" else days
    start = pd.Timestamp("2022-01-01") + pd.Timedelta(days=random.integers(0, max(1, 1095 - days)))
    chosen = rows["day"].between(start, start + pd.Timedelta(days=days))
    if action == "stop" and random.random() < 0.5:
        return hospital.without(table, chosen & rows["died"]), f"drop the dead, {days} days from {start:%F}"
    if action == "stop":
        return hospital.changed(
            table, chosen & rows["died"], died_in_hospital="Home", death_date=None
        ), f"stop {days} from {start:%F}"

    among, share = random.choice(["died", "not died", "died or not died"]), random.choice([0.15, 0.3, 0.6, 1])
    by_stay = hospital.some_stays(table, share, random.integers(1000))
    chosen &= rows.eval(among) & (by_stay if random.random() < 0.5 else random.random(len(rows)) < share)
    test = random.choice([*rows["test"].unique(), *[""] * 11]) if table == "labs" else ""
    chosen &= rows["test"] == test if test else True
    what = f"{action} {table}.{column} {test}: {share} of {among}, {days} days from {start:%F}"
    if action == "drop":
        return hospital.without(table, chosen), what
    if action == "duplicate":
        return hospital.with_copies(chosen, new_patients=random.random() < 0.7), what
    return hospital.changed(table, chosen, **{column: None if action == "blank" else "#?q"}), what


@pytest.fixture(scope="module")
def consumer(new_consumer):
    return fitted_consumer(new_consumer, "duckdb", {f"h{seed}": Hospital.simulated(8_000, seed) for seed in range(3)})


@pytest.mark.parametrize("seed", range(NETWORKS))
def test_no_ratio_moves_by_over_15_percent_without_a_status(consumer, seed):
    random = np.random.default_rng(seed)
    sound = Hospital.simulated(SIZES[seed % len(SIZES)], 100 + seed)
    faults = {f"fault-{number}": with_random_fault(sound, random) for number in range(25)}
    controls = {f"control-{number}": sound for number in range(10)}
    rows = ratios(load(consumer, controls | {name: fault[0] for name, fault in faults.items()}).build(*RATIOS))

    report = ""
    for name, (_, what) in faults.items():
        moves = unexplained_moves(rows.loc[name], rows.loc["control-0"], 0.15)
        report += f"{name}: {what}\n{moves.to_string()}\n" if len(moves) else ""
    if report:
        pytest.fail(report)
    assert set(rows.loc[list(controls), "ratio_status"]) == {"ok"}
    withheld = rows.query("ratio_status != 'ok'").index.get_level_values("facility_id").nunique()
    print(f"{withheld} of {len(faults)} faults withheld something")
    assert 0 < withheld < len(faults)
