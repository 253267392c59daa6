"""`casemix init` on projects as people have them."""

import re

import pytest
import yaml

from casemix.commands.init import HEADING
from support.consumer import REPOSITORY, casemix

SEEDS = {"casemix_code_sets", "casemix_fitted_models", "casemix_imported_ccsr", "casemix_validations"}
PROJECTS = {
    "no vars": "name: shop # ours\nmodels:\n  shop: {+materialized: view}",
    "empty vars": "name: shop\nvars:  # none yet\nmodels: {}\n",
    "flow vars": "name: shop\nvars: {a: 1}\n",
    "deep indent": "name: shop\nvars:\n    # why\n    a: 01\n\n# the end\n",
    "windows": "\ufeffname: shop\r\nvars:\r\n  a: é\r\n",
}
PACKAGES = {
    "flush": ("packages.yml", "packages:\n- package: dbt-labs/dbt_utils # pinned\n  version: 1.3.0\n"),
    "indented": ("packages.yml", "# ours\r\npackages:\r\n    - git: \"{{ env_var('URL') }}\"\r\n"),
    "empty": ("packages.yml", "packages: []\n"),
    "flow": ("packages.yml", "packages: [{local: other}]"),
    "dependencies": ("dependencies.yml", "projects:\n  - name: core\npackages:\n  - local: other\n"),
}


def init(folder, *arguments):
    return casemix("init", "--project-dir", folder, *arguments)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_only_added_to(before, after):
    remaining = iter(after)
    assert all(character in remaining for character in before.replace(" []", ""))
    assert "\r\n" not in before or not re.search("(?<!\r)\n", after)


@pytest.mark.parametrize(("project", "packages"), list(zip(PROJECTS, PACKAGES, strict=True)))
def test_init_only_adds_and_only_once(tmp_path, project, packages):
    files = dict([("dbt_project.yml", PROJECTS[project]), PACKAGES[packages]])
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / name).chmod(0o640)
    assert init(tmp_path).status == 0

    after = {name: (tmp_path / name).read_bytes().decode() for name in files}
    for name, text in files.items():
        assert_only_added_to(text, after[name])
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o640
    (old_project, old_packages), (new_project, new_packages) = (map(yaml.safe_load, f.values()) for f in (files, after))
    assert set(new_project["vars"]) - set(old_project.get("vars") or {}) == SEEDS
    assert new_packages["packages"] == [{"local": "casemix_package"}, *old_packages["packages"]]
    assert {path.stem for path in tmp_path.glob("seeds/casemix/*.csv")} == SEEDS

    once = contents(tmp_path)
    assert "Nothing was changed" in init(tmp_path).output
    assert contents(tmp_path) == once


def test_the_settings_are_real_and_need_only_uncommenting(tmp_path):
    (tmp_path / "dbt_project.yml").write_text(PROJECTS["deep indent"])
    init(tmp_path)
    text = (tmp_path / "dbt_project.yml").read_text()
    names = set(yaml.safe_load(re.sub(r"# (casemix_|  )", r"\1", text))["vars"]) - {"a"}
    known = re.findall(r"'(\w+)':", (REPOSITORY / "macros/settings.sql").read_text())
    assert HEADING in text
    assert SEEDS < names <= {f"casemix_{name}" for name in known}


@pytest.mark.parametrize(
    ("package", "entry"),
    [
        ("https://git.example/x/casemix.git#1.10", {"git": "https://git.example/x/casemix.git", "revision": "1.10"}),
        ("git@git.example:x/mortality.git", {"git": "git@git.example:x/mortality.git"}),
        (str(REPOSITORY), {"local": str(REPOSITORY)}),
    ],
)
def test_the_package_may_come_from_elsewhere(tmp_path, package, entry):
    (tmp_path / "dbt_project.yml").write_text("name: shop\nseed-paths: [data]\n")
    for _ in range(2):
        assert init(tmp_path, "--package", package).status == 0
    assert yaml.safe_load((tmp_path / "packages.yml").read_text()) == {"packages": [entry]}
    assert not (tmp_path / "casemix_package").exists()
    assert (tmp_path / "data/casemix/casemix_code_sets.csv").exists()


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, [], "has no dbt_project.yml"),
        ({"dbt_project.yml": "name: [a"}, [], "is not a YAML mapping"),
        ({"dbt_project.yml": "name: a"}, ["--package", "nowhere"], "neither a git URL nor a folder"),
        ({"dbt_project.yml": "name: a", "casemix_package": ""}, [], "is not the casemix package"),
        ({"dbt_project.yml": "name: a\nx: &x {b: 1}\nvars: *x"}, [], "Add it under vars yourself"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, files, arguments, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    assert message in init(tmp_path, *arguments).output
    assert contents(tmp_path) == before


def test_seeds_that_are_there_are_kept_where_they_are(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: shop")
    (tmp_path / "seeds/moved").mkdir(parents=True)
    (tmp_path / "seeds/moved/casemix_fitted_models.csv").write_text("kept")
    init(tmp_path)
    assert (tmp_path / "seeds/moved/casemix_fitted_models.csv").read_text() == "kept"
    assert {path.stem for path in tmp_path.glob("seeds/moved/*.csv")} == SEEDS
