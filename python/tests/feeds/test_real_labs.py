"""Real intensive care stays, dealt to made-up hospitals."""

import pandas as pd
import pytest

from support.consumer import SHARED_DATA, needs_shared_data
from support.feeds import RATIOS

pytestmark = needs_shared_data


def real_tables():
    folder = SHARED_DATA / "physionet_icu/contract"
    return {name: pd.read_parquet(folder / f"{name}.parquet") for name in ("encounters", "labs")}


@pytest.fixture(scope="module")
def statuses(new_consumer):
    stays, labs = real_tables().values()
    names = ["sound", "also-sound", "by-service", "by-service", "urea", "gases", "half", "blank-events"]
    stays["facility_id"] = [names[number % len(names)] for number in range(len(stays))]
    stays["facility_id"] = stays["facility_id"].mask(stays["facility_id"] == "by-service", stays["service"])
    stays["event"] = stays["died_in_hospital"].astype("boolean")
    stays.loc[stays.eval("facility_id == 'blank-events' and event") & (stays.index % 16 < 8), "event"] = None

    at = labs["encounter_id"].map(stays.set_index("encounter_id")["facility_id"])
    labs.loc[(at == "urea") & (labs["test"] == "bun"), "value"] *= 0.357
    labs.loc[(at == "gases") & labs["test"].isin(["arterial_po2", "arterial_pco2"]), "value"] /= 7.5
    labs = labs[(at != "half") | labs["encounter_id"].isin(stays["encounter_id"][stays.index % 16 < 8])]

    models = {"without_labs": {"outcome": "event", "terms": ["age_years", "sex"]}}
    consumer = new_consumer(
        "duckdb",
        {"encounters": stays, "labs": labs},
        casemix_lab_hours_after=24,
        casemix_passthrough=["event"],
        casemix_models=models,
        casemix_max_unreadable_share=0.2,
    )
    result = consumer.casemix("fit", "kp_inpatient", "without_labs")
    assert result.status == 0, result.output
    rows = consumer.build(*RATIOS).query(
        "from casemix__facility_mortality where period_grain = 'all' and ratio is null"
    )
    return {name: dict(found[["facility_id", "ratio_status"]].to_numpy()) for name, found in rows.groupby("model_name")}


def test_faults_are_found_and_a_surgical_case_mix_is_none(statuses):
    assert statuses["kp_inpatient"] == {
        "urea": "labs_in_wrong_unit",
        "gases": "labs_in_wrong_unit",
        "half": "labs_missing",
    }


def test_a_model_is_checked_for_its_own_outcome_and_no_input_that_it_does_not_use(statuses):
    assert statuses["without_labs"] == {"blank-events": "outcomes_missing"}


def test_a_last_month_of_long_stays_is_no_yardstick_for_a_lone_hospital(new_consumer):
    consumer = new_consumer("duckdb", real_tables(), casemix_lab_hours_after=24)
    assert consumer.casemix("fit", "kp_inpatient").status == 0
    assert consumer.build(*RATIOS).rows("from casemix__feed_faults") == []
