"""A broken structure stops the build before any output is replaced or dropped."""

import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import table

ENCOUNTERS = table("encounter_id,age_years\nsecret-1,70\nsecret-2,50\nsecret-2,50")
DIAGNOSES = table("encounter_id,code,code_system,is_principal\nsecret-1,I50.9,icd10cm,false")


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    return new_consumer(warehouse, {"encounters": ENCOUNTERS, "diagnoses": DIAGNOSES}).build()


def test_a_repeated_row_is_one_stay(consumer):
    assert len(consumer.read("casemix__encounter_scores")) == 2


@pytest.mark.parametrize(
    ("broken", "variables", "message"),
    [
        (
            {"encounters": pd.concat([ENCOUNTERS, table("encounter_id,age_years\nsecret-1,71")])},
            {},
            r"1 encounter_id values have two.*\nselect",
        ),
        ({"diagnoses": DIAGNOSES.drop(columns="code")}, {}, "diagnoses needs the column code"),
        ({}, {"casemix_columns": {"encounters": {"sex": "gender"}}}, 'encounters has no column "gender"'),
    ],
)
def test_dbt_run_stops_and_leaves_every_output(consumer, broken, variables, message):
    for name, rows in ({"encounters": ENCOUNTERS, "diagnoses": DIAGNOSES} | broken).items():
        consumer.warehouse.load(name, rows)
    with pytest.raises(CasemixError, match=message) as refusal:
        consumer.dbt("run", **variables)
    assert "secret" not in str(refusal.value)
    assert consumer.read("casemix__encounter_scores", "encounter_id").loc["secret-1", "charlson_index"] == 1
    assert consumer.read("casemix__risk_contributions").empty


@pytest.mark.parametrize("sql", ["agee / 12", "cast(encounter_id as integer)"])
def test_a_failing_expression_is_named(consumer, sql):
    columns = {"encounters": {"race": {"sql": "lower(encounter_id)"}, "age_years": {"sql": sql}}}
    result = consumer.casemix("fit", "--vars", str({"casemix_columns": columns}))
    assert f'casemix_columns: encounters: age_years: the expression "{sql}" fails.' in result.output
    assert "secret" not in result.output


def test_an_input_that_dbt_has_not_built_is_not_taken_for_an_absent_one(consumer):
    consumer.write("models/unbuilt.sql", "select 'a' as encounter_id")
    with pytest.raises(CasemixError, match="unbuilt"):
        consumer.dbt("run", "--select", "package:casemix", casemix_encounters="{{ ref('consumer', 'unbuilt') }}")
    assert len(consumer.read("casemix__encounter_scores")) == 2
