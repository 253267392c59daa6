"""Simulates the input tables from truth.py."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from casemix.demo import truth
from casemix.demo.operations import simulate_operations

Tables = dict[str, pd.DataFrame]

FIRST_DAY = pd.Timestamp("2022-01-01")
DAYS = 3 * 365
VARIABLES = {"casemix_deaths_complete_through": "2026-06-30"}
HOUR, DAY = pd.Timedelta(hours=1), pd.Timedelta(days=1)


def simulate(size: int, seed: int = 1) -> Tables:
    """The tables of the input contract, and `truth`: each stay's planted scores and risk of death in hospital."""
    rng = np.random.default_rng(seed)
    stays = _admissions(rng, size)
    comorbidities, stays["charlson_index"] = _comorbidities(rng, stays)
    labs, stays["laps"] = _labs(rng, stays)
    procedures, stays["pimr"] = _procedures(rng, stays)
    illnesses, stays["child_log_odds"] = _child_illnesses(rng, stays)
    for prefix, points in truth.CHILD_CHARLSON.items():
        stays["charlson_index"] += points * stays.index.isin(illnesses.index[illnesses["code"].str.startswith(prefix)])
    is_operated = stays["diagnosis"].isin(truth.ABDOMINAL_DIAGNOSES) & (stays["age_years"] >= 18)
    operations, operated = simulate_operations(rng, stays[is_operated])
    stays = _with_deaths(rng, stays.join(operated))

    principals = stays[["encounter_id"]].assign(code=stays["diagnosis"], is_principal=True)
    secondaries = pd.concat([comorbidities, illnesses]).assign(is_principal=False)
    # A complication foretells death, and must count for nothing.
    is_complicated = rng.random(size) < np.where(stays["died_in_hospital"], 0.2, 0.01)
    complications = stays.loc[is_complicated, ["encounter_id"]].assign(code="I63.9", is_principal=False)
    present = pd.concat([principals, secondaries]).assign(present_on_admission="Y")
    diagnoses = pd.concat([present, complications.assign(present_on_admission="N")])

    planted = ["diagnosis", "charlson_index", "laps", "pimr", "surgical_apgar", "risk"]
    return {
        "encounters": stays.drop(columns=[*planted, "child_log_odds", "effect"]),
        "diagnoses": diagnoses.assign(code_system="icd10cm"),
        "labs": labs,
        **operations,
        "procedures": pd.concat([procedures, operations["procedures"]]),
        "truth": stays[["encounter_id", *planted]],
    }


def write_tables(tables: Tables, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)


def _admissions(rng: np.random.Generator, size: int) -> pd.DataFrame:
    """In order of patient and time. A stay is a readmission of the row before one time in five."""
    patient = np.cumsum(rng.random(size) > 0.2)
    patients = size + 1
    is_child = (rng.random(patients) < 0.12)[patient]
    adult_age = np.clip(rng.normal(68, 16, patients), 18, 99)
    age = np.where(is_child, rng.integers(1, 15, patients)[patient], adult_age[patient]).astype(int)
    gaps = pd.Series(rng.integers(25, 200, size)).groupby(patient).cumsum().to_numpy()
    day = (rng.integers(0, DAYS, patients)[patient] + gaps) % DAYS
    admitted_at = FIRST_DAY + pd.to_timedelta(day * 1440 + rng.integers(0, 1440, size), "min")

    diagnosis = np.where(is_child, rng.choice(["J18.9", "K35.80", "A08.4"], size), _draw(rng, truth.DIAGNOSES, size))
    is_surgical = np.isin(diagnosis, truth.SURGICAL_DIAGNOSES)
    is_emergent = rng.random(size) < np.where(is_surgical, 0.45, 0.88)
    stays = pd.DataFrame(
        {
            "patient_id": patient,
            "facility_id": _draw(rng, truth.HOSPITALS, patients)[patient],
            "arrived_at": (admitted_at - 4 * HOUR).where(is_emergent),
            "admitted_at": admitted_at,
            "discharged_at": admitted_at + pd.to_timedelta(rng.integers(24, 15 * 24, size), "h"),
            "age_years": age,
            "sex": rng.choice(["female", "male"], patients)[patient],
            "race": rng.choice(["white", "black", "hispanic", "other"], patients, p=[0.7, 0.1, 0.13, 0.07])[patient],
            "admission_type": np.where(is_emergent, "emergent", "elective"),
            "service": np.where(is_surgical, "surgical", "medical"),
            "diagnosis": diagnosis,
        }
    ).sort_values(["patient_id", "admitted_at"], ignore_index=True)
    # The package knows the demo by this prefix, and keeps its models from real patients.
    stays.insert(0, "encounter_id", "casemix-demo-" + stays.index.astype(str))
    return stays


def _comorbidities(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    age_factor = np.where(stays["age_years"] < 18, 0, stays["age_years"] / 70)
    has = {code: rng.random(len(stays)) < share * age_factor for code, (share, _) in truth.COMORBIDITIES.items()}
    return _coded(stays, has), _total(has, truth.COMORBIDITIES)


def _child_illnesses(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    is_child = stays["age_years"].to_numpy() < 18
    has = {code: is_child & (rng.random(len(stays)) < share) for code, (_, share, _) in truth.CHILD_DIAGNOSES.items()}
    return _coded(stays, has), truth.CHILD_INTERCEPT + _total(has, truth.CHILD_DIAGNOSES)


def _procedures(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    is_emergent = (stays["admission_type"] == "emergent").to_numpy()
    has = {code: is_emergent & (rng.random(len(stays)) < share) for code, (share, _) in truth.PROCEDURES.items()}
    rows = _coded(stays, has)
    performed_at = stays["admitted_at"].loc[rows.index].to_numpy() + HOUR
    return rows.assign(code_system="cci", performed_at=performed_at), _total(has, truth.PROCEDURES)


def _labs(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    size = len(stays)
    sickness = rng.normal(size=size)
    tables, laps = [], np.zeros(size, int)
    for test, (unit, grades) in truth.LABS.items():
        values, points = np.array(grades).T
        grade = np.digitize(0.6 * sickness + 0.8 * rng.normal(size=size), [0.7, 1.4])
        is_measured = rng.random(size) < 0.85
        laps += np.where(is_measured, points[grade], 0).astype(int)
        collected_at = stays["admitted_at"] - pd.to_timedelta(rng.integers(0, 240, size), "min")
        results = stays[["encounter_id"]].assign(test=test, value=values[grade], unit=unit, collected_at=collected_at)
        tables.append(results[is_measured])
    few = stays[["encounter_id"]].assign(collected_at=stays["admitted_at"]).iloc[::20]
    tables += [few.assign(test=test, value=value, unit=unit) for test, (unit, value) in truth.NORMAL_LABS.items()]
    return pd.concat(tables), laps


def _with_deaths(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    effect, size = truth.COEFFICIENTS, len(stays)
    is_child = stays["age_years"] < 18
    log_odds = (
        stays["diagnosis"].map({code: intercept for code, (_, intercept) in truth.DIAGNOSES.items()}).mask(is_child, -8)
        + stays["facility_id"].map({name: hospital for name, (_, hospital) in truth.HOSPITALS.items()})
        + effect["age_squared"] * stays["age_years"] ** 2
        + effect["sex=male"] * (stays["sex"] == "male")
        + effect["admission_type=emergent"] * (stays["admission_type"] == "emergent")
        + effect["laps"] * stays["laps"]
        + effect["charlson_index"] * stays["charlson_index"]
        + truth.PER_PIMR_POINT * stays["pimr"]
        + stays["effect"].fillna(0)
    )
    died = rng.random(size) < expit(log_odds)
    died_later = ~died & (rng.random(size) < expit(stays["child_log_odds"].where(is_child, log_odds - 0.5)))
    days_later = np.where(is_child, rng.integers(1, 360, size), rng.integers(1, 60, size))
    death_date = (stays["discharged_at"].dt.floor("D") + DAY * np.where(died, 0, days_later)).where(died | died_later)
    # The stays after a death become a new patient's, so that no stay is lost and none is selected on survival.
    is_new_patient = (stays["patient_id"].diff() != 0) | death_date.notna().shift(fill_value=False)
    return stays.assign(
        patient_id="patient-" + is_new_patient.cumsum().astype(str),
        died_in_hospital=died,
        death_date=death_date,
        transferred_out=~died & (rng.random(size) < 0.02),
        risk=expit(log_odds),
    )


def _draw(rng: np.random.Generator, choices: dict[str, tuple[float, float]], size: int) -> np.ndarray:
    return rng.choice(list(choices), size, p=[share for share, _ in choices.values()])


def _coded(stays: pd.DataFrame, has: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.concat(stays.loc[rows, ["encounter_id"]].assign(code=code) for code, rows in has.items())


def _total(has: dict[str, np.ndarray], planted: dict[str, tuple]) -> np.ndarray:
    """Each stay's sum of the last planted number, over the codes that it has."""
    return np.sum([rows * planted[code][-1] for code, rows in has.items()], axis=0)
