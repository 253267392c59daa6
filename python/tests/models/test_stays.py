"""Which stays a model counts, and whose they are, where the encounters hold placeholders and contradictions."""

import numpy as np
import pandas as pd
import pytest

from casemix.warehouse.project import Project
from casemix.warehouse.specs import resolved_specs
from support.consumer import SCORES, table

pytestmark = pytest.mark.slow_on_postgres

TODAY = pd.Timestamp.today().normalize()
STAYS = table(f"""
    encounter_id,patient_id,admitted_at,discharged_at,died_in_hospital,death_date,status,observed
    first death,a,2024-01-01,2024-01-05,Y,,scored,1
    second death,a,2024-02-05,2024-02-09,Y,,impossible_stay,1
    back from the dead,a,2024-03-05,2024-03-09,N,,impossible_stay,0
    dead before admission,b,2024-01-10,2024-01-15,Y,2024-01-02,impossible_stay,1
    left before admission,c,2024-06-10,2023-06-15,Y,,impossible_stay,1
    before that typing error,c,2024-01-10,2024-01-15,N,,scored,0
    left alive after death,d,2024-01-10,2024-01-15,N,2024-01-12,impossible_stay,0
    sender,e,2024-01-10,2024-01-15,Y,,impossible_stay,1
    receiver,e,2024-01-15,2024-01-18,Y,,scored,1
    survivor,f,2024-01-10,2024-01-15,N,,scored,0
    survivor again,f,2024-01-10,2024-01-15,N,,impossible_stay,0
    day case,g,2024-01-10,2024-01-10,N,,scored,0
    second day case,g,2024-01-10,2024-01-10,N,,scored,0
    copy with no admission,p,,2024-01-15,N,,impossible_stay,0
    no admission,p,,2024-01-15,N,,scored,0
    open,h,2024-01-10,,N,,scored,
    open until 2099,i,2024-01-01,2099-12-31,N,,scored,
    expected to leave,j,{TODAY:%F},{TODAY + pd.Timedelta(days=7):%F},N,,scored,
    undated death,k,2024-01-10,,Y,,scored,1
    admitted in 1801,l,1801-01-01,2024-01-15,N,,scored,0
    admitted in 1950,o,1950-01-01,2024-01-15,N,,scored,0
    dead since 2000,m,2024-01-10,2024-01-15,N,2000-01-01,scored,0
    shifted,n,2150-01-10,2150-01-15,Y,2150-01-15,scored,1
""").assign(facility_id="Alder", age_years="70")

# Oak numbers its own patients, and dates deaths by their month.
ELSEWHERE = table("""
    encounter_id,patient_id,admitted_at,discharged_at,died_in_hospital,death_date,age_years,status,observed
    namesake,a,2024-03-05,2024-03-09,Y,2024-03-01,30,scored,1
    dead at another hospital,e,2024-03-05,2024-03-09,N,,70,impossible_stay,0
    died in April,q,2024-04-05,2024-04-09,Y,2024-04-01,70,scored,1
    died in May,r,2024-05-05,2024-05-09,N,2024-05-01,70,scored,0
""").assign(facility_id="Oak")
STAYS = pd.concat([STAYS, ELSEWHERE])


def stays_of(patient, size, ages, days_apart, **columns):
    admitted = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(size) * days_apart, "D")
    rows = {
        "encounter_id": [f"{patient}/{number}" for number in range(size)],
        "patient_id": patient,
        "facility_id": "Birch",
        "admitted_at": admitted.strftime("%F"),
        "discharged_at": (admitted + pd.Timedelta(days=5)).strftime("%F"),
        "age_years": np.resize(ages, size).astype(str),
        "died_in_hospital": "N",
    }
    return pd.DataFrame(rows | columns)


# The stays of each identifier, and whether it is one patient's.
PATIENTS = {
    "UNKNOWN": (stays_of("UNKNOWN", 2, [70], 30), False),
    "0": (stays_of("0", 3, [25, 80], 30), False),
    "999": (stays_of("999", 3, [70], 30), True),
    "many ages": (stays_of("many ages", 253, range(18, 95), 6), False),
    "overlapping": (stays_of("overlapping", 253, [70], 1), False),
    "many deaths": (stays_of("many deaths", 12, [70], 30, died_in_hospital=["Y", "N"] * 6), False),
    "dialysis": (stays_of("dialysis", 253, np.repeat(range(70, 75), 52), 7), True),
    "transferred": (stays_of("transferred", 12, [70], 4), True),
    "undated": (stays_of("undated", 10_001, [70], 0, admitted_at=None, discharged_at=None, facility_id="Yew"), False),
}
SPELLINGS = {
    "ALDER": "Alder",
    "alder ": "Alder",
    "St. Mary's": "St. Mary's",
    "ST.MARYS": "St. Mary's",
    "1-11": "1-11",
    "11-1": "11-1",
    "Alder 2": "Alder 2",
}
# Here dead and living alike have lost their discharges, so a blank says nothing of the stay.
LOST_DATES = stays_of("lost", 40, [70], 30, patient_id=None, facility_id="Fir", died_in_hospital=["Y", "N"] * 20)
LOST_DATES.loc[:19, "discharged_at"] = None


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    spelled = pd.DataFrame({"encounter_id": [f"at {name}." for name in SPELLINGS], "facility_id": list(SPELLINGS)})
    encounters = pd.concat([STAYS, spelled, LOST_DATES, *(stays for stays, _ in PATIENTS.values())])
    return new_consumer(warehouse, {"encounters": encounters}).build(*SCORES)


@pytest.fixture(scope="module")
def rows(consumer):
    with Project(consumer.folder) as project:
        spec = resolved_specs(project)["kp_inpatient"] | {"knots": {}}
        rows = project.query(project.macro("model_variables", spec=spec)["sql"])
    return rows.astype({"encounter_id": str, "observed": float}).set_index("encounter_id")


@pytest.mark.parametrize("stay", list(STAYS.itertuples()), ids=lambda stay: stay.encounter_id)
def test_status_and_outcome(rows, stay):
    expected = [stay.status, np.nan if pd.isna(stay.observed) else int(stay.observed)]
    np.testing.assert_equal(rows.loc[stay.encounter_id, ["status_1", "observed"]].tolist(), expected)


@pytest.mark.parametrize("patient", PATIENTS)
def test_a_stand_in_is_no_patient(rows, patient):
    stays, is_real = PATIENTS[patient]
    found = rows.loc[stays["encounter_id"]]
    assert found["patient_key"].nunique() == (1 if is_real else len(stays))
    assert set(found["status_1"]) == {"scored"}


def test_where_discharge_dates_are_lost_no_stay_is_taken_as_open(rows):
    assert rows.loc[LOST_DATES["encounter_id"], "observed"].tolist() == [1, 0] * 20
    assert set(rows.loc[PATIENTS["undated"][0]["encounter_id"], "observed"]) == {0}


def test_a_new_years_day_is_a_placeholder_only_long_before_the_rest_of_its_stay(consumer):
    found = consumer.read("casemix__encounters", "encounter_id")["placeholder_columns"].dropna().str.strip()
    assert found[found.index.isin(STAYS["encounter_id"])].to_dict() == {
        "admitted in 1801": "admitted_at",
        "admitted in 1950": "admitted_at",
        "dead since 2000": "death_date",
        "expected to leave": "discharged_at died_in_hospital",
        "open": "died_in_hospital",
        "open until 2099": "discharged_at died_in_hospital",
    }


def test_a_hospital_has_one_name(rows):
    assert {name: rows.loc[f"at {name}.", "facility_id"] for name in SPELLINGS} == SPELLINGS
