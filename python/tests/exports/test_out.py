"""What a run leaves in OUT goes on meaning the same: copied, pinned, or lent to another run."""

import re
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml
from dbt.cli.main import dbtRunner
from scipy.special import expit

from casemix.storage.models import ModelStore
from casemix.warehouse.project import _close_duckdb
from support.consumer import casemix

PINS = "casemix_model_versions"
MODEL = {"outcome": "died_in_hospital", "terms": ["age_years"], "validation": "apparent"}
SHIPPED = {name: {"enabled": False} for name in ("kp_inpatient", "pooled_inpatient")}
VARIABLES = yaml.safe_dump({"casemix_models": {"own": MODEL, "spare": MODEL, **SHIPPED}})


def run(stays, out, *options):
    folder = out.with_name(f"{out.name}-inputs")
    folder.mkdir(exist_ok=True)
    stays.to_csv(folder / "encounters.csv", index=False)
    status, output = casemix("run", folder, "--out", out, *options)
    assert status == 0, output
    return output


def read(out, table):
    with duckdb.connect(out / "casemix.duckdb") as database:
        return database.table(table).df()


def scoring(out):
    return dict(read(out, "casemix__mortality_risk")[["model_name", "model_version"]].to_numpy())


def edit(path, change):
    header, text = path.read_text().split("\n", 1)
    content = yaml.safe_load(text)
    change(content)
    path.write_text(f"{header}\n{yaml.safe_dump(content)}")


@pytest.fixture(scope="module")
def stays():
    rng, size = np.random.default_rng(0), 900
    age = np.r_[rng.integers(20, 70, size // 2), rng.integers(50, 95, size // 2)]
    return pd.DataFrame(
        {
            "encounter_id": range(size),
            "facility_id": np.repeat(["Alder", "Birch"], size // 2),
            "discharged_at": rng.choice(pd.date_range("2024-01-01", "2024-12-31"), size),
            "age_years": age,
            "died_in_hospital": rng.random(size) < expit(age / 20 - 4.5),
        }
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory, stays):
    out = tmp_path_factory.mktemp("original") / "out"
    run(stays, out, "--vars", VARIABLES)
    return out


@pytest.fixture
def copy(original, tmp_path):
    """With a hospital that only its own database has."""
    copy = shutil.copytree(original, tmp_path / "archive {{ é")
    with duckdb.connect(copy / "casemix.duckdb") as database:
        for table, column in (("inputs.encounters", "facility_id"), ("casemix__published_mortality", "facility_name")):
            database.execute(f"update {table} set {column} = 'Cedar' where facility_id = 'Birch'")
    return copy


@pytest.mark.parametrize("is_from_0_1", [False, True])
def test_a_copy_reports_from_its_own_database(original, copy, monkeypatch, is_from_0_1):
    if is_from_0_1:
        path = str(original / "casemix.duckdb")
        edit(copy / "profiles.yml", lambda profile: profile["casemix_run"]["outputs"]["local"].update(path=path))
        monkeypatch.setenv("DBT_PROFILES_DIR", str(original))
    status, output = casemix("report", "--project-dir", copy)
    assert status == 0, output
    assert "Cedar" in (copy / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("is_inside", [True, False])
def test_dbt_builds_a_copy_in_its_own_database(original, copy, monkeypatch, is_inside):
    monkeypatch.chdir(copy if is_inside else copy.parent)
    options = [] if is_inside else ["--project-dir", copy.name, "--profiles-dir", copy.name]
    result = dbtRunner().invoke(["run", "--select", "casemix__encounters", "--quiet", *options])
    _close_duckdb()
    assert result.success, result.exception
    assert set(read(copy, "casemix__encounters")["facility_id"]) == {"Alder", "Cedar"}
    assert set(read(original, "casemix__encounters")["facility_id"]) == {"Alder", "Birch"}


def test_a_pin_holds_through_later_runs_there_and_elsewhere(original, copy, stays, tmp_path):
    pinned = scoring(original)["own"]
    edit(copy / "dbt_project.yml", lambda project: project["vars"].update(casemix={PINS: {"own": pinned}}))
    assert f"own stays pinned to {pinned}" in run(stays[:700], copy, "--vars", VARIABLES)
    latest = ModelStore.read(copy / "seeds/casemix").latest
    assert scoring(copy) == {"own": pinned, "spare": latest["spare"]} and latest["own"] != pinned

    run(stays, copy, "--no-fit")
    assert scoring(copy) == {}
    edit(copy / "dbt_project.yml", lambda project: project["vars"].update(casemix_models={"spare": {"enabled": False}}))
    run(stays, tmp_path / "other", "--models", copy)
    assert scoring(tmp_path / "other") == {"own": pinned}


def test_one_hospital_has_the_standardized_rate_that_it_has_in_the_network(original, stays, tmp_path):
    run(stays.query("facility_id == 'Alder'"), tmp_path / "alone", "--models", original)
    alone, in_network = (
        read(out, "casemix__facility_mortality").query("facility_id == 'Alder' and period_grain == 'all'")
        for out in (tmp_path / "alone", original)
    )
    np.testing.assert_allclose(alone["standardized_rate"], in_network["standardized_rate"])
    np.testing.assert_allclose(alone["standardized_rate"], alone["ratio"] * stays["died_in_hospital"].mean())


def test_a_run_prints_no_count_under_5(original, stays, tmp_path):
    few = pd.concat([stays.query("died_in_hospital")[:3], stays.query("not died_in_hospital")[:60]])
    few = few.astype({"age_years": str})
    few.iloc[-2:, few.columns.get_loc("age_years")] = "old"
    output = run(few, tmp_path / "few", "--models", original, "--vars", "{casemix_max_unreadable_share: 0.1}")
    assert "error: encounters, under 5 stays" in output
    assert re.search(r"own +61 +under 5 +withheld", output), output
