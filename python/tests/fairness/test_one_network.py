"""Single patients and hospitals, followed from the inputs to the report."""

import re

import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import table
from support.networks import VARIABLES, patients, recorded

pytestmark = pytest.mark.slow_on_postgres

STAYS = table("""
    encounter_id,patient_id,facility_id,admitted_at,discharged_at,transferred_out,died_in_hospital,death_date,secondary
    sent,a,h1,2024-03-01 10:00,2024-03-04 10:00,true,true,,
    received,a,receiver,2024-03-04 11:00,2024-05-04 10:00,false,true,,
    lost,b,h1,2024-03-01 10:00,2024-03-04 10:00,true,false,2024-03-09,
    before,c,h1,2024-03-01 10:00,2024-03-04 10:00,false,false,2024-03-20,I50.9
    after,c,h2,2024-03-10 10:00,2024-03-14 10:00,false,false,2024-03-20,I50.1
    plain,d,h1,2024-03-01 10:00,2024-03-04 10:00,false,false,,
    chronic,e,h1,2024-03-01 10:00,2024-03-04 10:00,false,false,,I50.22
""")
FACILITIES = table("""
    facility_id,facility_name,peer_group
    BAD,St <b>Bad</b>,General
    specialist,Cancer Centre,Special
    h1,Twin,general
    h2,Twin,GENERAL
    closed,Closed,General
""")
GENERAL = ["discharger", "sender", "receiver", "h0", "h3", "h4", "h5"]


def inputs():
    rows = patients(1, ["sender", "receiver", "specialist", "discharger", "bad"], hospitals=12, size=1500)
    rows.loc[rows["code"].str.startswith("C") & (rows["facility_id"] != "specialist"), "code"] = "J18.9"
    stays, diagnoses = (rows.astype("string") for rows in recorded(rows).values())
    own = STAYS.assign(age_years="70", sex="f", admission_type="emergent", transferred_in="false")
    codes = [own.assign(code="J18.9", is_principal="true"), own.assign(code=own["secondary"], is_principal="false")]
    return {
        "encounters": pd.concat([stays, own.drop(columns="secondary")]),
        "diagnoses": pd.concat([diagnoses, *(rows[diagnoses.columns].dropna() for rows in codes)]),
        "facilities": pd.concat([FACILITIES, pd.DataFrame({"facility_id": GENERAL, "peer_group": "General"})]).astype(
            "string"
        ),
    }


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    consumer = new_consumer(warehouse, inputs(), **VARIABLES)
    result = consumer.casemix("fit", "kp_inpatient", "pooled_inpatient", "pooled_30d")
    assert result.status == 0, result.output
    return consumer.build()


@pytest.fixture(scope="module")
def risks(consumer):
    return consumer.read("casemix__mortality_risk", ["model_name", "encounter_id"])


def report(consumer):
    assert consumer.casemix("report").status == 0
    return re.sub(r"\s+", " ", (consumer.folder / "report.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("model", "outcomes"),
    [
        ("kp_inpatient", ["impossible_stay", 1, 0, 0, 0]),
        ("pooled_inpatient", [1, "later_stay", None, 0, 0]),
        ("pooled_30d", [1, "later_stay", 1, 0, 1]),
    ],
)
def test_a_death_counts_once_at_the_hospital_that_the_model_gives_it_to(risks, model, outcomes):
    rows = risks.loc[model].loc[["sent", "received", "lost", "before", "after"]]
    observed = [None if pd.isna(value) else value for value in rows["observed"]]
    assert [
        value if status == "scored" else status for value, status in zip(observed, rows["status"], strict=True)
    ] == outcomes


def test_a_code_that_can_arise_in_hospital_counts_only_if_an_earlier_stay_had_it(consumer, risks):
    pooled, kp = (risks.loc[model, "predicted_risk"] for model in ("pooled_inpatient", "kp_inpatient"))
    assert pooled["before"] == pytest.approx(pooled["plain"])
    assert pooled["after"] == pytest.approx(pooled["chronic"])
    assert pooled["chronic"] > 1.2 * pooled["plain"]
    assert kp["before"] == pytest.approx(kp["chronic"])
    assert consumer.rows("select heart_failure from casemix__charlson where encounter_id = 'before'") == [[1]]


def test_a_model_of_stays_can_be_set_against_one_of_episodes(consumer):
    result = consumer.casemix("validate", "pooled_inpatient", "--against", "kp_inpatient", "--method", "apparent")
    assert result.status == 0 and "aic_of_other" in result.output, result.output


def test_facilities_give_names_and_peers(consumer):
    rows = consumer.query(
        "select * from casemix__facility_mortality where model_name = 'pooled_inpatient' and period_grain = 'all'"
    ).set_index("facility_id")
    assert rows.loc[["bad", "h6"], "facility_name"].tolist() == ["St <b>Bad</b>", "h6"]
    members = rows.dropna(subset="peer_group")
    assert set(members.index) == {"bad", "h1", "h2", *GENERAL}
    assert members["peer_ratio"].tolist() == pytest.approx([members["ratio"].median()] * 10)
    assert rows.loc["specialist", "peer_ratio"] == pytest.approx(rows["ratio"].median())
    assert rows.index[rows["has_few_peers"]].tolist() == ["specialist"]


def test_each_check_has_the_network_at_one(consumer):
    sums = consumer.read("casemix__ratio_checks").groupby(["model_name", "check_name"])[["observed", "expected"]].sum()
    assert len(sums.loc["pooled_inpatient"]) == 5
    assert sums["expected"].tolist() == pytest.approx(sums["observed"].tolist())


def test_the_report_has_the_names_and_says_which_check_takes_a_flag_away(consumer):
    page = report(consumer)
    for words in ("St &lt;b&gt;Bad&lt;/b&gt;", "Twin (h1)", "few peers", "times the network's ratio", "Within 30 days"):
        assert words in page
    assert "not flagged with deaths up to 30 days after discharge" in page


def test_two_spellings_of_a_facility_that_disagree_are_refused(consumer):
    consumer.warehouse.load("facilities", table("facility_id,peer_group\nh1,General\nH-1,Special"))
    with pytest.raises(CasemixError, match="facilities: 1 facility_id values have two or more different rows"):
        consumer.build("--select", "int_casemix__inputs")
    consumer.warehouse.load("facilities", FACILITIES)


def test_a_receiver_that_stops_recording_deaths_does_not_flatter_its_sender(consumer):
    stays = inputs()["encounters"]
    stays.loc[stays["facility_id"] == "receiver", ["died_in_hospital", "death_date"]] = ["false", None]
    stays.loc[stays["facility_id"] == "receiver", "admission_type"] = None
    consumer.warehouse.load("encounters", stays)
    rows = (
        consumer.build("--select", "+casemix__facility_mortality")
        .query(
            "select * from casemix__facility_mortality where model_name = 'pooled_inpatient' and period_grain = 'all'"
        )
        .set_index("facility_id")
    )
    assert rows.loc["receiver", "ratio_status"] == "values_missing"
    assert rows.loc["sender", "unfollowed_transfers"] == rows.loc["sender", "transfers"] > 30
    assert pd.isna(rows.loc["sender", "alert"])
