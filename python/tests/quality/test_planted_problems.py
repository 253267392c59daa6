"""One extract with every kind of damage planted in it, and each found where it was planted and nowhere else."""

import re
from collections import defaultdict

import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import REPOSITORY
from support.extracts import PRINCIPAL, Extract

pytestmark = pytest.mark.slow_on_postgres

TOO_MANY_ERRORS = "have an error in their data"


def planted():
    """The extract, and the stays of each (table, problem). A stay is named for what is wrong with it."""
    extract, expected = Extract(), defaultdict(set)

    def plant(name, *problems, **changes):
        extract.add(name, **changes)
        for problem in problems:
            expected[problem].add(name)

    for number in range(60):
        plant(f"clean-{number}", facility_id="Ash", procedures=[{}])
    for column, value in {
        "admitted_at": "soon",
        "arrived_at": "2024-02-30",
        "age_years": "300",
        "sex": "7",
        "died_in_hospital": "maybe",
    }.items():
        plant(f"bad-{column}", f"encounters.unreadable_{column}", **{column: value})
    plant("two-bad", "encounters.unreadable_sex", "encounters.unreadable_age_years", sex="7", age_years="old")
    for column in ["age_years", "died_in_hospital", "discharged_at", "facility_id", "admission_type"]:
        plant(f"no-{column}", f"encounters.missing_{column}", **{column: None})
    plant("no-admission", "encounters.no_admission_time", admitted_at=None)
    plant("day-only", "encounters.admission_without_time_of_day", admitted_at="2024-03-10")
    plant("unborn", "encounters.impossible_age", age_years=None, birth_date="2049-01-01")
    plant("left-early", "encounters.discharge_before_admission", discharged_at="2024-03-10 09:00")
    plant("left-that-day", discharged_at="2024-03-10")
    plant("dead-before", "encounters.death_before_admission", death_date="2024-03-01")
    plant("dead-and-alive", "encounters.discharge_after_death", death_date="2024-03-12")
    plant("died-on-two-days", "encounters.contradictory_death", died_in_hospital="1", death_date="2024-03-25")
    plant("died-later", death_date="2024-05-01")
    plant("died-1", patient_id="twice", died_in_hospital="1")
    later = {"admitted_at": "2024-03-20 12:00", "discharged_at": "2024-03-21 12:00"}
    later["labs"] = [{"collected_at": "2024-03-20 11:00"}]
    plant("died-2", "encounters.death_before_admission", patient_id="twice", died_in_hospital="1", **later)
    plant("sent-on", "encounters.died_twice", patient_id="moved", died_in_hospital="1")
    plant("received", patient_id="moved", died_in_hospital="1", discharged_at="2024-03-15 20:00")
    plant("original", patient_id="copied")
    plant("original-copy", "encounters.repeated_stay", patient_id="copied")
    plant("nameless", "encounters.placeholder_patient_id", patient_id="Unknown")
    plant("never-died", "encounters.placeholder_death_date", death_date="1900-01-01")
    ended = ["encounters.placeholder_discharged_at", "encounters.missing_discharged_at"]
    plant("never-left", *ended, discharged_at="9999-12-31")

    for problem, changes in [
        ("unknown_code_system", {"code_system": "snomed"}),
        ("code_does_not_fit_system", {"code": "428.0"}),
        ("code_does_not_fit_system", {"code_system": "icd9cm"}),
        ("code_too_short", {"code": "42", "code_system": "icd9cm"}),
        ("code_too_short", {"code": "38.9", "code_system": "icd9cm"}),
        ("unknown_code", {"code": "A11.1"}),
        ("code_does_not_fit_system", {"code": "C00-C97"}),
        ("code_lacks_detail", {"code": "E11"}),
        ("code_lacks_detail", {"code": "250", "code_system": "icd9cm"}),
        ("missing_code", {"code": None}),
        ("missing_code", {"code": "0000"}),
        ("unreadable_present_on_admission", {"present_on_admission": "?"}),
        ("several_principal_diagnoses", {"is_principal": "1"}),
    ]:
        plant(f"{problem}{[*changes.values()]}", f"diagnoses.{problem}", diagnoses=[PRINCIPAL, changes])
    plant("principal-repeated", diagnoses=[PRINCIPAL, PRINCIPAL | {"code": "j189"}])
    plant("short-but-decided", diagnoses=[PRINCIPAL | {"code": "I21.4"}, {"code": "I50"}, {"code": "I10"}])
    for code in ("I21.B", "G20.A1"):
        plant(code, "diagnoses.code_newer_than_map", diagnoses=[PRINCIPAL | {"code": code}, {}])
    plant("no-principal", "diagnoses.no_principal_diagnosis", diagnoses=[{}])
    plant("uncoded", "diagnoses.no_diagnoses", diagnoses=[])
    plant("earlier", "diagnoses.code_does_not_fit_system", patient_id="back", diagnoses=[PRINCIPAL, {"code": "!"}])
    plant("readmitted", "diagnoses.unreadable_earlier_stay", patient_id="back", **later)
    plant("007", "diagnoses.identifier_differs", "diagnoses.no_diagnoses", diagnoses=[{"encounter_id": "7"}])
    plant("american", "procedures.not_in_cci", procedures=[{"code": "36.15", "code_system": "icd9cm"}])
    plant("bad-procedure", "procedures.code_does_not_fit_system", procedures=[{"code": "1"}])
    plant("bad-procedure-day", "procedures.unreadable_performed_at", procedures=[{"performed_at": "noon"}])

    for problem, changes in [
        ("unknown_unit", {"test": "creatinine", "unit": "mg/L"}),
        ("unreadable_value", {"value": "high"}),
        ("unknown_unit", {"test": "albumin", "unit": "Roe/Jane"}),
        ("impossible_value", {"value": "9999"}),
        ("censored_value", {"value": "<140"}),
        ("missing_collected_at", {"collected_at": None}),
        ("unreadable_collected_at", {"collected_at": "early"}),
    ]:
        plant(f"lab-{problem}{[*changes.values()]}", f"labs.{problem}", labs=[changes])
    plant("no-sugar", "labs.placeholder_value", labs=[{}, {"test": "glucose", "value": "0"}])
    plant("no-white-cells", labs=[{"test": "wbc", "value": "0", "unit": "K/uL"}])
    plant("slipped", labs=[{}, {"test": "Jane Roe 1950"}])
    urea, creatinine = {"test": "urea", "value": "3"}, {"test": "creatinine", "value": "<40", "unit": "umol/L"}
    plant("open-ratio", "labs.censored_value", labs=[urea, creatinine])
    plant(
        "harmless-labs",
        labs=[{"value": "<120"}, {"value": "high", "collected_at": "2024-03-14 10:00"}, {"test": "tsh"}],
    )
    before_surgery = {"value": "9999", "collected_at": "2024-03-13 08:00"}
    plant(
        "index-day",
        "labs.impossible_value",
        labs=[{}, before_surgery],
        procedures=[{"performed_at": "2024-03-13 10:00"}],
    )
    plant(
        "by-patient", "labs.unreadable_value", labs=[{"encounter_id": None, "patient_id": "p-by-patient", "value": "?"}]
    )
    plant("Cased", "labs.identifier_differs", "labs.unmeasured", labs=[{"encounter_id": "CASED"}])

    plant("operated", surgeries=[{}], vitals=[{}], procedures=[{}])
    plant("bad-asa", "surgeries.unreadable_asa_class", surgeries=[{"asa_class": "9"}])
    plant("no-start", "surgeries.missing_started_at", surgeries=[{"started_at": None}])
    plant("backwards", "surgeries.end_before_start", surgeries=[{"ended_at": "2024-03-10 01:00"}])
    plant("bad-pulse", "vitals.unreadable_heart_rate", surgeries=[{}], vitals=[{"heart_rate": "fast"}])
    plant("untimed-pulse", "vitals.missing_measured_at", surgeries=[{}], vitals=[{"measured_at": None}])
    plant("wide-extract", procedures=[{"encounter_id": f"other-{n}"} for n in range(50)], vitals=[{"surgery_id": "x"}])

    april = {"admitted_at": "2024-04-10 12:00", "discharged_at": "2024-04-15 12:00"}
    for number in range(30):
        plant(f"no-feed-{number}", "labs.gone_missing", "labs.unmeasured", facility_id="Ash", labs=[], **april)
        plant(f"april-{number}", facility_id="Elm", labs=[{"collected_at": "2024-04-10 11:00"}], **april)
        plant(f"elective-{number}", "labs.unmeasured", facility_id="Oak", admission_type="elective", labs=[])
        plant(f"thin-{number}", "diagnoses.secondaries_gone_missing", facility_id="Fir", diagnoses=[PRINCIPAL])
        unsure = [PRINCIPAL, {"present_on_admission": "U"}]
        plant(f"unsure-{number}", "diagnoses.secondaries_gone_missing", facility_id="Box", diagnoses=unsure)
        plant(f"late-{number}", "diagnoses.gone_missing", "diagnoses.no_diagnoses", facility_id="Yew", diagnoses=[])
    # The gate stops a build only if most facilities have errors.
    for number in range(6):
        plant(f"bad-sex-{number}", "encounters.unreadable_sex", sex="7", facility_id=f"Small {number}")
    return extract, expected


@pytest.fixture(scope="module")
def damaged(new_consumer, warehouse):
    consumer = new_consumer(warehouse, planted()[0].tables(), casemix_lookback_days=30)
    with pytest.raises(CasemixError, match=TOO_MANY_ERRORS) as failure:
        consumer.build("--select", "+int_casemix__features", "+int_casemix__unexplained_nulls")
    consumer.message = str(failure.value)
    consumer.was_stopped = consumer.query(
        f"select * from information_schema.tables where table_schema = '{consumer.warehouse.schema}'"
        " and table_name = 'int_casemix__features'"
    ).empty
    return consumer


@pytest.fixture(scope="module")
def quality(damaged):
    rows = damaged.read("casemix__data_quality")
    return rows.set_index(rows["source_table"] + "." + rows["problem"])


@pytest.fixture(scope="module")
def rows(damaged):
    rows = damaged.read("casemix__data_quality_rows")
    return rows.assign(name=rows["source_table"] + "." + rows["problem"])


def test_each_problem_is_found_where_it_was_planted(rows):
    found = rows.dropna(subset="encounter_id").groupby("name")["encounter_id"].agg(set).to_dict()
    assert found == planted()[1]


def test_every_null_score_has_a_reason(damaged):
    assert damaged.read("int_casemix__unexplained_nulls").empty


def test_counts_agree_with_the_rows(quality, rows):
    counts = rows.groupby("name").agg(row_count=("row_count", "sum"), stay_count=("encounter_id", "nunique"))
    found = quality[~quality["problem"].str.startswith("absent_")]
    assert found[["row_count", "stay_count"]].to_dict("index") == counts.to_dict("index")


def test_what_belongs_to_no_stay_is_counted(quality):
    assert quality.loc[quality["stay_count"] == 0, "row_count"].to_dict() == {
        "diagnoses.orphan_rows": 1,
        "procedures.orphan_rows": 50,
        "labs.orphan_rows": 1,
        "vitals.orphan_rows": 1,
        "labs.unknown_test": 2,
        "labs.test_never_seen": 0,
        "encounters.absent_service": 0,
        "encounters.absent_transferred_out": 0,
        "surgeries.absent_is_emergency": 0,
        "surgeries.absent_blood_loss_ml": 0,
        "vitals.absent_systolic": 0,
        "vitals.absent_diastolic": 0,
    }


def test_descriptions_name_the_unit_and_the_gap(quality):
    assert 'creatinine in "mg/L"' in quality.loc["labs.unknown_unit", "description"]
    assert "2023" in quality.loc["diagnoses.code_newer_than_map", "description"]
    assert not quality["description"].str.contains("jane", case=False).any()
    assert quality.loc["labs.gone_missing", "description"].endswith("facility Ash in 2024-04.")
    assert quality.loc["diagnoses.gone_missing", "description"].endswith("facility Yew.")


def test_the_gate_counts_each_stay_once_and_names_no_patient(damaged, rows):
    stays = damaged.read("casemix__encounters")["encounter_id"]
    errors = rows.query("severity == 'error' and problem != 'gone_missing'")["encounter_id"]
    assert not errors.is_unique
    lines = damaged.message.splitlines()
    assert lines[0].startswith(f"{errors.nunique()} of {len(stays)} stays")
    assert lines[1].startswith("encounters, 8 stays: sex is not one of")
    assert len(lines) == 7
    assert not [stay for stay in stays if stay in damaged.message]


def test_the_gate_stops_the_features_but_not_the_scores(damaged):
    assert damaged.was_stopped
    assert damaged.read("casemix__encounter_scores", "encounter_id").loc["clean-0", "charlson_index"] == 1


def test_under_a_higher_limit_lost_labs_still_give_no_risk(damaged):
    damaged.build("--select", "int_casemix__quality_gate", "int_casemix__features", casemix_max_unreadable_share=0.5)
    laps = damaged.read("int_casemix__features", "encounter_id")[["laps", "laps_index_day"]]
    assert pd.isna(laps.loc[["no-feed-0", "Cased"]]).all(axis=None)
    assert (laps.loc[["elective-0", "april-0"]] == 0).all(axis=None)


def test_the_manual_lists_every_problem(damaged):
    manual = set(re.findall(r"`(\w+)`", (REPOSITORY / "docs/data-quality.md").read_text()))
    problems = set(damaged.read("int_casemix__problems")["problem"])
    assert {
        problem for problem in problems - manual if not problem.startswith(("unreadable_", "placeholder_", "absent_"))
    } == set()
