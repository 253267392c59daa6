"""The projects in integration_tests/, and what operating one needs: jobs, schemas, comments and indexes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from casemix.warehouse.project import Project
from support.consumer import REPOSITORY

pytestmark = pytest.mark.slow

PROJECTS = REPOSITORY / "integration_tests"
DBT = Path(sys.executable).with_name("dbt")


@pytest.mark.parametrize("name", ["macros_only", "encounters_only", "all_inputs"])
def test_a_consumer_builds_cleanly_with_every_output_described(tmp_path, name):
    folder = shutil.copytree(PROJECTS / name, tmp_path / name, ignore=shutil.ignore_patterns("dbt_packages", "*-lock*"))
    (folder / "packages.yml").write_text(yaml.safe_dump({"packages": [{"local": str(REPOSITORY)}]}))
    for command in (["deps"], ["build"], ["docs", "generate"]):
        options = ["--warn-error", "--profiles-dir", PROJECTS, "--no-send-anonymous-usage-stats"]
        result = subprocess.run([DBT, *command, *options], cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-3000:]

    described, built = (json.loads((folder / f"target/{f}.json").read_text())["nodes"] for f in ("manifest", "catalog"))
    outputs = [key for key in built if key.startswith("model.casemix.casemix__")]
    assert bool(outputs) == (name != "macros_only")
    for key in outputs:
        columns = {column for column, about in described[key]["columns"].items() if about["description"]}
        assert described[key]["description"], key
        assert columns >= set(built[key]["columns"]), key


@pytest.fixture(scope="module")
def operated(new_consumer):
    """On PostgreSQL, by one job for each tag, in two schemas that the project's own macro names."""
    tables = {path.stem: pd.read_csv(path, dtype="string") for path in PROJECTS.glob("all_inputs/seeds/*.csv")}
    systems = {"casemix_diagnosis_code_system": "icd10cm", "casemix_procedure_code_system": "icd10pcs"}
    schemas = {"casemix_patient_schema": "patients", "casemix_aggregate_schema": "totals"}
    consumer = new_consumer("postgres", tables, **systems, **schemas)
    project = (consumer.folder / "dbt_project.yml").read_text()
    consumer.write("dbt_project.yml", project + "models: {casemix: {+persist_docs: {relation: true, columns: true}}}")
    consumer.write(
        "macros/names.sql",
        "{% macro generate_schema_name(name, node) %}{{ name ~ '_of_' if name }}{{ target.schema }}{% endmacro %}",
    )
    assert consumer.casemix("init", "--package", REPOSITORY).status == 0
    try:
        for tag in ("casemix_scores", "casemix_risk", "casemix_reporting"):
            consumer.build("--select", f"tag:{tag}", "--indirect-selection", "buildable", "--warn-error")
        yield consumer
    finally:
        for name in schemas.values():
            consumer.query(f"drop schema if exists {name}_of_{consumer.warehouse.schema} cascade")


def columns_in(consumer, name):
    schema = f"{name}_of_{consumer.warehouse.schema}"
    return consumer.query(f"select * from information_schema.columns where table_schema = '{schema}'")


def test_the_three_jobs_build_every_model(operated):
    with Project(operated.folder) as project:
        models = [node.name for node in project.manifest.nodes.values() if node.resource_type == "model"]
        assert [name for name in models if not project.is_built(name)] == []


def test_no_identifier_is_in_the_aggregate_schema(operated):
    patients, totals = columns_in(operated, "patients"), columns_in(operated, "totals")
    assert {"casemix__mortality_risk", "int_casemix__features"} <= set(patients["table_name"])
    assert {"casemix__models", "casemix__coefficients"} <= set(totals["table_name"])
    assert not {"encounter_id", "patient_id", "surgery_id"} & set(totals["column_name"])


def test_descriptions_indexes_and_statistics_reach_postgres(operated):
    schema = f"patients_of_{operated.warehouse.schema}"
    scores = f"'{schema}.casemix__encounter_scores'::regclass"
    ((table, column),) = operated.rows(f"select obj_description({scores}), col_description({scores}, 1)")
    assert "One row per stay" in table
    assert column
    indexed = operated.query(f"select * from pg_indexes where schemaname = '{schema}' and indexdef ~ 'encounter_id'")
    assert {"casemix__encounters", "casemix__encounter_scores", "casemix__mortality_risk"} <= set(indexed["tablename"])
    assert operated.rows(f"select reltuples from pg_class where oid = {scores}") == [[2]]
