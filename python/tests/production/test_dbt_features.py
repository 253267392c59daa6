"""dbt's unit tests and `dbt build --empty`, on our models and on a user's."""

import pandas as pd
import pytest
import yaml

from casemix.errors import CasemixError
from support.consumer import REPOSITORY, SCORES, table

pytestmark = pytest.mark.slow_on_postgres

EXAMPLES = yaml.safe_load((REPOSITORY / "models/scores/_worked_examples.yml").read_bytes())["unit_tests"]
TABLES = {
    path.stem: pd.read_csv(path, dtype="string") for path in REPOSITORY.glob("integration_tests/all_inputs/seeds/*.csv")
}
SYSTEMS = {"casemix_diagnosis_code_system": "icd10cm", "casemix_procedure_code_system": "icd10pcs"}


def given(source, *rows):
    return {"input": f"source('raw', '{source}')", "rows": list(rows)}


ADMISSION = {"encounter_id": "a", "admitted_at": "03/25/2024 12:00", "admission_type": "Urgent"}
SODIUM = {"encounter_id": "a", "test": "sodium", "value": "125,5", "unit": "mmol/L", "collected_at": "2024-03-25 10:00"}
OWN_CODE = {"code_set": "elixhauser", "code_system": "icd10cm", "prefix": "Z684", "category": "obesity"}
# The rows are spelled unlike those in the warehouse, so they score only if it is they that are profiled.
USERS_MODELS = {
    "charlson(source('raw', 'diagnoses'))": (
        [given("diagnoses", {"encounter_id": " a ", "code": "I50.9; C78.0", "is_principal": "No"})],
        {"encounter_id": "a", "charlson_index": 7},
    ),
    "elixhauser(source('raw', 'diagnoses'))": (
        [
            given("diagnoses", {"encounter_id": "a", "code": "Z68.41", "is_principal": "no"}),
            {"input": "ref('casemix_code_sets')", "rows": [OWN_CODE]},
        ],
        {"obesity": 1},
    ),
    "ccsr(source('raw', 'diagnoses'))": (
        [given("diagnoses", {"encounter_id": "a", "code": "J18.9", "is_principal": "yes"})],
        {"diagnosis_group": "RSP002"},
    ),
    "laps(source('raw', 'labs'), source('raw', 'encounters'))": (
        [given("labs", SODIUM), given("encounters", ADMISSION)],
        {"laps": 10},
    ),
    "pimr(source('raw', 'procedures'), source('raw', 'encounters'), code_system='cci')": (
        [given("procedures", {"encounter_id": "a", "code": "1.GZ.31"}), given("encounters", ADMISSION)],
        {"pimr": 5},
    ),
}


def write_users_models(consumer, models):
    tests = []
    for call, (rows, expected) in models.items():
        name = f"my_{call.partition('(')[0]}"
        consumer.write(f"models/{name}.sql", f"{{{{ casemix.{call} }}}}")
        tests.append({"name": f"{name}_scores", "model": name, "given": rows, "expect": {"rows": [expected]}})
    consumer.write("models/unit_tests.yml", {"unit_tests": tests})


def passed(results):
    return {result.node.name for result in results if result.node.resource_type == "unit_test"}


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    consumer = new_consumer(warehouse, TABLES, **SYSTEMS)
    assert consumer.casemix("init", "--package", REPOSITORY).status == 0
    write_users_models(consumer, USERS_MODELS)
    return consumer


def test_the_papers_examples_pass_in_a_first_build(consumer):
    results = consumer.dbt("build", *SCORES, "--indirect-selection", "buildable", casemix_unit_tests=True)
    assert passed(results) == {example["name"] for example in EXAMPLES}


def test_a_users_model_is_scored_on_its_given_rows_and_ours_are_left_out(consumer):
    consumer.dbt("seed")
    results = consumer.dbt("test", "--select", "test_type:unit")
    assert passed(results) == {f"my_{name}_scores" for name in ("charlson", "elixhauser", "ccsr", "laps", "pimr")}


def test_a_wrong_expectation_fails_on_its_rows_wherever_the_seeds_are(new_consumer):
    consumer = new_consumer(
        "duckdb", TABLES | {"code_sets": table("code_set,code_system,prefix\nfalls,icd10,W19")}, **SYSTEMS
    )
    consumer.write("dbt_project.yml", (consumer.folder / "dbt_project.yml").read_text() + "seeds: {+schema: maps}")
    call, (rows, expected) = next(iter(USERS_MODELS.items()))
    write_users_models(consumer, {call: (rows, expected)})
    assert passed(consumer.dbt("build", "--select", "+my_charlson")) == {"my_charlson_scores"}
    write_users_models(consumer, {call: (rows, {"charlson_index": 6})})
    with pytest.raises(CasemixError, match="my_charlson_scores"):
        consumer.dbt("test", "--select", "my_charlson")


def test_an_empty_build_writes_the_real_sql_and_reads_no_stay(new_consumer, warehouse):
    """With the stored models of format 1, whose scoring it must also check."""
    stored = REPOSITORY / "python/tests/models/format_1"
    tables = TABLES | {"encounters": TABLES["encounters"].assign(unit="a", pulse=80)}
    consumer = new_consumer(warehouse, tables, casemix_passthrough=["unit", "pulse"], **SYSTEMS)
    assert consumer.casemix("init", "--package", REPOSITORY).status == 0
    for seed in stored.glob("casemix_*.csv"):
        consumer.write(f"seeds/casemix/{seed.name}", seed.read_text(encoding="utf-8"))
    consumer.write(
        "seeds/casemix/casemix_code_sets.csv",
        "code_set,code_system,prefix,category,weight,combine,applies_to\nfalls,icd10,W19,,,,\n",
    )
    consumer.write("models/my_charlson.sql", "{{ casemix.charlson(source('raw', 'diagnoses')) }}")

    consumer.build("--empty")
    consumer.dbt("seed", "--full-refresh")
    compiled = {result.node.name: result.node.compiled_code for result in consumer.dbt("run", "--empty")}
    assert "stratified" in compiled["casemix__mortality_risk"]
    assert '"is_principal"' in compiled["stg_casemix__diagnoses"]
    assert "falls" in consumer.read("casemix__code_set_scores")
    for name in ("casemix__encounters", "casemix__mortality_risk", "my_charlson"):
        assert consumer.rows(f"select count(*) from {name}") == [[0]]
