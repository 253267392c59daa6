"""Outcomes with a horizon, and the populations that depend on a patient's other stays."""

import pandas as pd
import pytest

from casemix.warehouse.project import Project
from casemix.warehouse.specs import resolved_specs
from support.consumer import SCORES, table

pytestmark = pytest.mark.slow_on_postgres

# The 30-day outcome by followed_until, and with a register that is complete through 2024-06-30.
STAYS = table("""
    encounter_id,patient_id,admitted_at,discharged_at,died_in_hospital,death_date,followed_until,followed,registered
    died on day 30,a,2024-01-01 23:00,2024-01-05,0,2024-01-31,,1,1
    died on day 31,b,2024-01-01 23:00,2024-01-05,0,2024-02-01,,0,0
    died on day 40,c,2024-01-01,2024-01-06,0,2024-02-10,,0,0
    died in hospital,d,2024-01-01,2024-01-09,1,,,1,1
    followed to day 30,e,2024-01-01,2024-01-05,0,,2024-01-31,0,0
    followed to day 29,f,2024-01-01,2024-01-05,0,,2024-01-30,,0
    came back alive,g,2024-01-01,2024-01-05,0,,,0,0
    the stay that shows it,g,2024-03-01,2024-03-05,0,,,,0
    came back to die,h,2024-01-01,2024-01-05,0,,,1,1
    the fatal stay,h,2024-01-20,2024-01-25,1,,,1,1
    died past follow-up,i,2024-06-15,2024-06-20,1,2024-06-20,,,
    followed longest,j,2024-05-01,2024-05-05,0,,2024-06-30,0,0
    unreadable death,k,2024-01-01,2024-01-05,0,spring,2024-06-30,,
    death long ago,l,2024-01-01,2024-01-05,0,1900-01-01,2024-06-30,0,0
    death at the end of time,m,2024-01-01,2024-01-05,0,9999-12-31,2024-06-30,0,0
""")
# Hospitals that follow nobody, only some, and not for long. Above, followed_until is given for the living alone.
PATCHY = table("""
    encounter_id,facility_id,death_date,followed_until,followed,registered
    none dead,none,2024-01-20,,,1
    none alive,none,,,,0
    followed dead,some,2024-01-20,2024-06-30,1,1
    followed alive,some,,2024-06-30,0,0
    unfollowed dead,some,2024-01-20,,,1
    unfollowed alive,some,,,,0
    one-sided dead,one-sided,2024-01-20,2024-06-30,,1
    one-sided alive,one-sided,,0000-00-00,,0
    open-ended dead,open-ended,2024-01-20,2024-06-30,1,1
    open-ended alive,open-ended,,9999-12-31,0,0
    open-ended too recent,recent,,9999-12-31,,0
    briefly dead,briefly,2024-01-10,2024-01-15,,1
    briefly alive,briefly,,2024-01-15,,0
""").assign(admitted_at="2024-01-01", discharged_at="2024-01-05", died_in_hospital="0")
CHILDREN = table("""
    encounter_id,patient_id,discharged_at,age_years,died_in_hospital,status
    first,p,2020-01-01,5,0,scored
    within two years,p,2021-12-31,7,0,not_index_discharge
    two years later,p,2024-01-01,9,0,scored
    infant,q,2020-01-01,0.9,0,outside_ages_1_to_14
    aged 1,r,2020-01-01,1,0,scored
    aged 14,s,2020-01-01,14.9,0,scored
    aged 15,t,2020-01-01,15,0,outside_ages_1_to_14
    died,u,2020-01-01,5,1,died_in_stay
    no age,v,2020-01-01,,0,missing_age_years
""")
INFARCTIONS = table("""
    encounter_id,code,code_system,transferred_out,status
    anterior,I21.09,icd10cm,0,scored
    subendocardial,I21.4,icd10,0,scored
    unspecified,I21.9,icd10,0,scored
    type 2,I21.A1,icd10cm,0,not_infarction
    first episode,410.11,icd9cm,0,scored
    later episode,410.12,icd9cm,0,not_infarction
    sent on,I21.0,icd10,1,transferred_out
""")


def model_rows(project, name):
    spec = resolved_specs(project)[name] | {"knots": {}}
    sql = project.macro("model_variables", spec=spec)["sql"]
    return project.query(sql).astype({"encounter_id": str}).set_index("encounter_id")


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    encounters = pd.concat([STAYS, PATCHY, CHILDREN, INFARCTIONS.assign(age_years="70")])
    coded = pd.concat([INFARCTIONS, CHILDREN.assign(code="J18.9", code_system="icd10")])
    tables = {
        "encounters": encounters,
        "diagnoses": coded[["encounter_id", "code", "code_system"]].assign(is_principal=True),
    }
    return new_consumer(warehouse, tables, casemix_max_unreadable_share=1)


@pytest.mark.parametrize(
    ("column", "variables"), [("followed", {}), ("registered", {"casemix_deaths_complete_through": "2024-06-30"})]
)
def test_outcomes_and_populations(consumer, column, variables):
    with Project(consumer.folder, variables=variables) as project:
        project.build(*SCORES)
        infarctions, children = model_rows(project, "ami_30d"), model_rows(project, "pediatric_1y")
    outcomes = pd.concat([STAYS, PATCHY]).set_index("encounter_id")[column].astype(float)
    observed = infarctions.loc[outcomes.index, "observed"].astype(float)
    pd.testing.assert_series_equal(observed, outcomes, check_names=False, check_index_type=False)
    for rows, expected in ((infarctions, INFARCTIONS), (children, CHILDREN)):
        assert rows.loc[expected["encounter_id"], "status_1"].tolist() == expected["status"].tolist()

    findings = consumer.read("casemix__data_quality_rows").query("problem == 'missing_followed_until'")
    kinds = ["none", "unfollowed", "one-sided"] if column == "followed" else []
    unfollowed = {f"{kind} {fate}" for kind in kinds for fate in ("dead", "alive")}
    assert set(findings["encounter_id"]) & {*PATCHY["encounter_id"], "died on day 30"} == unfollowed


def test_with_death_dates_alone_horizon_models_refuse_and_death_in_hospital_is_still_known(new_consumer):
    stays = (
        STAYS.dropna(subset="death_date").drop(columns=["followed_until", "died_in_hospital"])[:3].assign(age_years=5)
    )
    diagnoses = stays[["encounter_id"]].assign(code="I21.0", code_system="icd10", is_principal=True)
    consumer = new_consumer("duckdb", {"encounters": stays, "diagnoses": diagnoses})
    output = consumer.casemix("fit").output
    for name in ("ami_30d", "pediatric_1y"):
        assert f"Skipped {name}: without follow-up only the dead would have an outcome" in output
    assert not consumer.read("casemix__encounters", "encounter_id").loc["died on day 40", "died_in_hospital"]
