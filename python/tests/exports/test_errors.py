"""What goes wrong around a dbt project is a few lines: the cause, the fix, and no patient."""

import resource
import socket
import subprocess
import sys

import pytest
import yaml

from casemix.errors import CasemixError
from casemix.storage.models import SEED, ModelStore
from casemix.warehouse.project import Project
from support.consumer import REPOSITORY, casemix, table

STAYS = {"encounters": table("encounter_id,patient_id\n1,Secret")}


@pytest.fixture(scope="module")
def consumer(new_consumer):
    return new_consumer("duckdb", STAYS)


def refusal(consumer, *arguments):
    status, output = consumer.casemix("fit", *arguments)
    assert (status, len(output.splitlines()) < 9) == (1, True), output
    return output


def test_a_warehouse_error_is_cut_before_the_value_that_it_quotes(new_consumer, warehouse):
    consumer = new_consumer(warehouse, STAYS)
    query = f"select cast(patient_id as integer) as number from {consumer.warehouse.schema}.encounters"
    consumer.write("models/mine.sql", "{{ config(materialized='table') }}" + query)
    with Project(consumer.folder) as project:
        for attempt in (lambda: project.build("--select", "mine"), lambda: project.query(query)):
            with pytest.raises(CasemixError, match=r"Could not convert|invalid input syntax") as error:
                attempt()
            assert "Secret" not in str(error.value)
        with pytest.raises(CasemixError, match="no_such_table"):
            project.query("select * from no_such_table")
    assert not [log for log in consumer.folder.glob("logs/*") if "Secret" in log.read_text()]


def test_a_misspelt_var_in_the_project(new_consumer):
    consumer = new_consumer("duckdb", STAYS, casemix={"casemix_lab_hour_before": 12}, other_package_var=1)
    assert "no var casemix_lab_hour_before. Did you mean casemix_lab_hours_before?" in refusal(consumer)


def test_a_locked_database(consumer, opened_elsewhere):
    with opened_elsewhere(consumer.warehouse.path):
        assert "Another program has the database open" in refusal(consumer)


def test_a_missing_profile(consumer, tmp_path):
    assert "--profiles-dir" in refusal(consumer, "--profiles-dir", tmp_path)
    assert "gone' does not exist" in refusal(consumer, "--profiles-dir", tmp_path / "gone")


def test_an_unreachable_server(consumer, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host, port = deaf.getsockname()
        server = {"type": "postgres", "host": host, "port": port, "retries": 0}
        server |= {"user": "u", "password": "Secret", "dbname": "d", "schema": "s"}
        (tmp_path / "profiles.yml").write_text(yaml.safe_dump({"consumer": {"outputs": {"default": server}}}))
        output = refusal(consumer, "--profiles-dir", tmp_path)
    assert ("Connection refused" in output, "dbt debug" in output, "Secret" in output) == (True, True, False)


@pytest.mark.parametrize("damage", [lambda text: text[:-9], lambda text: "", lambda text: text + '"' + "x" * 200_000])
def test_a_damaged_seed(tmp_path, damage):
    ModelStore(tmp_path, {}, {"own": "none"}).save()
    SEED.path(tmp_path).write_text(damage(SEED.path(tmp_path).read_text()))
    with pytest.raises(CasemixError, match="edited or cut short"):
        ModelStore.read(tmp_path)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("casemix_deaths_complete_through: 2024-06-31", "casemix_deaths_complete_through: 2024-06-31 is a date that"),
        ("casemix_values: {encounters: {death_date: {1900-02-30: null}}}", "1900-02-30 is a date that"),
        ("casemix_models: " + "[" * 600 + "]" * 600, "nested more than"),
        ("casemix_models: " + "{a: " * 200 + "}" * 200, "nested more than"),
        ("casemix_models: &itself [*itself]", "nested more than"),
    ],
    ids=["date", "date as key", "600 deep", "200 deep", "endless"],
)
def test_yaml_that_python_cannot_hold(tmp_path, setting, message):
    (tmp_path / "dbt_project.yml").write_text(f"name: mine\nvars:\n  {setting}")
    run = ["run", tmp_path, "--out", tmp_path / "out", "--vars", setting]
    for arguments in (run, ["init", "--project-dir", tmp_path], ["fit", "--project-dir", tmp_path]):
        status, output = casemix(*arguments)
        assert (status, message in output) == (1, True), output


@pytest.mark.parametrize(("rows", "room"), [(50_000, 100_000), (1, 100_000), (1, 5_000)])
def test_a_full_disk_names_the_file(tmp_path, monkeypatch, rows, room):
    """A limit on the size of files fails a write as a full disk does: Python's, or else DuckDB's."""
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "python"))
    (tmp_path / "encounters.csv").write_text("encounter_id\n" + "Secret\n" * rows)
    result = subprocess.run(
        [sys.executable, "-B", "-m", "casemix", "run", tmp_path, "--out", tmp_path / "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "Traceback" in result.stderr, "Secret" in result.stderr) == (1, False, False)
    assert str(tmp_path / "out") in result.stderr and "File too large" in result.stderr, result.stderr
