"""Installs as a user would: outside the checkout, into new virtual environments."""

import os
import shutil
import subprocess
import sys
import zipfile

import duckdb
import pandas as pd
import pytest
import yaml

from casemix.warehouse.package import PACKAGE_PARTS
from support.consumer import REPOSITORY
from support.warehouses import require

pytestmark = pytest.mark.slow

UV = (sys.executable, "-m", "uv")
RISKS = "select encounter_id, model_name, model_version, predicted_risk from casemix__mortality_risk order by 1, 2"


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    environment["DO_NOT_TRACK"] = "1"
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def environment_with(folder, *requirements):
    """The bin folder of a new virtual environment."""
    run(*UV, "venv", "--python", sys.executable, "venv", folder=folder)
    run(*UV, "pip", "install", "--python", "venv", *requirements, folder=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it is now, committed or not."""
    require("uv")
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", "--initial-branch", "main", folder=folder)
    run("git", f"--work-tree={REPOSITORY}", "add", "--all", folder=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Test", folder=folder)
    run("git", "checkout", ".", folder=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--out-dir", folder, folder=repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def demo(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("from_wheel")
    run(environment_with(folder, wheel) / "casemix", "demo", "--encounters", "8000", folder=folder)
    return folder / "demo"


def test_the_wheel_holds_the_whole_dbt_package(wheel, repository):
    files = run("git", "ls-files", *PACKAGE_PARTS, folder=repository).splitlines()
    assert {f"casemix/dbt_package/{file}" for file in files} <= set(zipfile.ZipFile(wheel).namelist())


def test_the_demo_runs_from_a_wheel(demo):
    assert (demo / "report.html").stat().st_size


def test_the_demo_runs_from_a_git_url(repository, tmp_path):
    tools = environment_with(tmp_path, f"git+{repository.as_uri()}")
    run(tools / "casemix", "demo", "--encounters", "3000", folder=tmp_path)
    assert (tmp_path / "demo/report.html").stat().st_size


def test_an_editable_install_serves_the_files_as_they_are_now(repository, tmp_path):
    checkout = shutil.copytree(repository, tmp_path / "checkout")
    tools = environment_with(tmp_path, "--editable", checkout)
    (checkout / "macros/added_later.sql").touch()
    (tmp_path / "dbt_project.yml").write_text("name: shop\n")
    run(tools / "casemix", "init", folder=tmp_path)
    assert (tmp_path / "casemix_package/macros/added_later.sql").exists()


def test_dbt_alone_scores_from_committed_seeds(demo, repository, tmp_path):
    """The project is set up by `casemix init`, given the demo's models, and built where casemix is not installed."""
    inputs = {path.stem: path for path in (demo / "demo_inputs").glob("*.parquet") if path.stem != "truth"}
    with duckdb.connect(tmp_path / "shop.duckdb") as database:
        for name, path in inputs.items():
            database.read_parquet(str(path)).create(name)
    settings = yaml.safe_load((demo / "dbt_project.yml").read_text())["vars"]
    variables = {name: value for name, value in settings.items() if "{{" not in str(value)}
    variables |= {f"casemix_{name}": f"main.{name}" for name in inputs}
    profile = {"target": "dev", "outputs": {"dev": {"type": "duckdb", "path": "shop.duckdb"}}}
    (tmp_path / "dbt_project.yml").write_text(yaml.safe_dump({"name": "shop", "profile": "shop", "vars": variables}))
    (tmp_path / "profiles.yml").write_text(yaml.safe_dump({"shop": profile}))
    run(demo.parent / "venv/bin/casemix", "init", "--package", f"{repository.as_uri()}#main", folder=tmp_path)
    shutil.copy(demo / "seeds/casemix/casemix_fitted_models.csv", tmp_path / "seeds/casemix")

    tools = environment_with(tmp_path, "dbt-core-experimental-parser==2.0.0a4", "dbt-duckdb")
    assert not (tools / "casemix").exists()
    run(tools / "dbt", "deps", folder=tmp_path)
    run(tools / "dbt", "build", "--warn-error", folder=tmp_path)
    with duckdb.connect(tmp_path / "shop.duckdb") as ours, duckdb.connect(demo / "casemix.duckdb") as theirs:
        found, expected = ours.sql(RISKS).df(), theirs.sql(RISKS).df()
    assert found["predicted_risk"].count() > 5000
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-12)
