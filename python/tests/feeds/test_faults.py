"""Ordinary faults, each at one of many identical hospitals."""

import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.feeds import Hospital, fitted_consumer, later, load, ratios, times, unexplained_moves

pytestmark = pytest.mark.slow_on_postgres

MODELS = ("pooled_inpatient", "kp_inpatient")
SOUND = Hospital.simulated(3_000)
ICD_9 = {"A41.9": "038.9", "I50.9": "428.0", "J18.9": "486", "J44.1": "491.21", "I63.9": "434.91", "N17.9": "584.9"}
LATE = "day >= '2024-03-01'"


def half_of_the_dead(table):
    return getattr(SOUND, table)["died"] & SOUND.some_stays(table, 0.5)


def in_icd_9(hospital):
    return hospital.changed(
        "diagnoses", "day == day", code_system="icd9cm", code=lambda codes: codes.map(ICD_9).fillna("401.9")
    )


def with_gas_in_no_unit(hospital):
    gases = hospital.labs["test"].isin(["arterial_po2", "sodium"])
    return hospital.changed("labs", half_of_the_dead("labs") & gases, unit="furlongs")


FAULTS = {
    "deceased": (SOUND.changed("encounters", f"died and {LATE}", died_in_hospital="Deceased"), "deaths_stopped"),
    "never-dies": (SOUND.changed("encounters", "died", died_in_hospital="Deceased"), "deaths_stopped"),
    "uncoded": (SOUND.without("diagnoses", half_of_the_dead("diagnoses")), "diagnoses_missing"),
    "gas-unit": (with_gas_in_no_unit(SOUND), "labs_unreadable"),
    "one-or-blank": (SOUND.changed("encounters", "not died", died_in_hospital=None), "outcomes_missing"),
    "two-tests": (SOUND.changed("labs", "test not in ['sodium', 'glucose']", test="S-Other"), "labs_missing"),
    "labs-lost": (SOUND.without("labs", SOUND.some_stays("labs", 0.6)), "labs_missing"),
    "labs-cut": (SOUND.without("labs", LATE), "labs_missing"),
    "clock": (SOUND.changed("labs", "day == day", collected_at=later(2)), "labs_missing"),
    "glucose": (SOUND.changed("labs", "test == 'glucose'", value=times(1 / 18)), "labs_in_wrong_unit"),
    "kpa": (SOUND.changed("labs", "unit == 'mmHg'", value=times(1 / 7.5)), "labs_in_wrong_unit"),
    "icd-9": (in_icd_9(SOUND), "unseen_code_system"),
    "no-principal": (SOUND.changed("diagnoses", "day == day", is_principal="False"), "principal_diagnosis_missing"),
    "twice": (SOUND.with_copies(), "duplicate_stays"),
    "secondaries": (SOUND.without("diagnoses", f"is_principal == 'False' and {LATE}"), "secondary_diagnoses_missing"),
    "no-urgency": (SOUND.changed("encounters", "day == day", admission_type=None), "values_missing"),
    "undated": (
        SOUND.changed("encounters", half_of_the_dead("encounters"), discharged_at=None),
        "discharge_dates_missing",
    ),
    "no-facility": (SOUND.changed("encounters", half_of_the_dead("encounters"), facility_id=None), "facility_missing"),
}
HARMLESS = {
    "twice-by-patient": SOUND.with_copies(new_patients=False),
    "no-bilirubin": SOUND.without("labs", "test == 'bilirubin'"),
    "open-stays": SOUND.changed(
        "encounters", SOUND.some_stays("encounters", 0.2), discharged_at=None, died_in_hospital=None
    ),
    "transfers": SOUND.changed(
        "encounters", SOUND.some_stays("encounters", 0.3) & ~SOUND.encounters["died"], transferred_out="True"
    ),
}
CONTROLS = {f"control-{number}": SOUND for number in range(8)}
NETWORK = CONTROLS | HARMLESS | {name: hospital for name, (hospital, _) in FAULTS.items()}


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    """The models were fitted before the faults began."""
    return load(fitted_consumer(new_consumer, warehouse, CONTROLS, MODELS), NETWORK).build()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gives_the_controls_ratio_or_its_cause(consumer, model, name):
    rows = ratios(consumer, model)
    assert set(rows.loc[name, "ratio_status"]) - {"ok", "no_stays_counted"} == {FAULTS[name][1]}
    assert unexplained_moves(rows.loc[name], rows.loc["control-0"], 0.1).empty


@pytest.mark.parametrize("name", [*CONTROLS, *HARMLESS])
def test_other_hospitals_keep_every_ratio(consumer, name):
    rows = ratios(consumer)
    assert set(rows.loc[name, "ratio_status"]) == {"ok"}
    assert unexplained_moves(rows.loc[name], rows.loc["control-0"], 0.02).empty
