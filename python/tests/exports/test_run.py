"""`casemix run` from end to end, on an awkward export."""

import re
import shutil
import subprocess

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.special import expit
from statsmodels.api import Logit

from casemix.commands.inputs import PRESET_FILES, TABLES
from casemix.errors import CasemixError
from casemix.storage.models import SEED, ModelStore
from support.consumer import REPOSITORY, casemix
from support.macros import Macros

FACILITIES = ['St Mary\'s "East"', "Hôtel\\Dieu, 5%", "{{ 1 // 0 }} {% x", "=1+1;[bold]"]
WARD, FRAILTY = 'Ward\'s "{{ name }}"', "Fragilité \\ %s"
MODEL = {
    "outcome": "died_in_hospital",
    "terms": [{"category": WARD}, {"number": [FRAILTY, "constant"]}],
    "validation": "apparent",
}
VARIABLES = {
    "casemix_diagnosis_code_system": "icd10cm",
    "casemix_passthrough": [WARD, FRAILTY, "constant", "nobody", "everybody"],
    "casemix_models": {
        "own": MODEL,
        "no_deaths": MODEL | {"outcome": "nobody"},
        "all_deaths": MODEL | {"outcome": "everybody"},
    },
}


def run(folder, out, *options, **variables):
    return casemix("run", folder, "--out", out, "--vars", yaml.safe_dump(VARIABLES | variables), *options)


def query(out, sql):
    with duckdb.connect(out / "casemix.duckdb") as database:
        return database.sql(sql).df()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "draft" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def stays():
    rng, size = np.random.default_rng(0), 400
    frailty = rng.normal(size=size).round(3)
    return pd.DataFrame(
        {
            "encounter_id": range(7_000_000, 7_000_000 + size),
            "facility_id": rng.choice(FACILITIES, size),
            "discharged_at": pd.date_range("2024-01-01", periods=size),
            "died_in_hospital": np.where(rng.random(size) < expit(frailty), "Y", "N"),
            WARD: rng.choice(FACILITIES, size),
            FRAILTY: frailty,
            "constant": 3,
            "nobody": 0,
            "everybody": 1,
        }
    )


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, stays):
    folder = tmp_path_factory.mktemp("run") / 'Zoë\'s {{ x.y }} "export" [1]'
    folder.mkdir()
    saved = stays.rename(columns={"encounter_id": " Encounter ID"}).to_csv(
        sep=";", decimal=",", date_format="%d.%m.%Y", index=False, lineterminator="\r\n"
    )
    (folder / "ENCOUNTERS.csv").write_bytes(f"\ufeffDischarges\r\n\r\n{saved}".encode())
    codes = pd.DataFrame({"encounter_id": stays["encounter_id"] * 1.0, "code": " i50.9", "is_principal": "yes"})
    codes.to_csv(folder / "diagnoses.tsv.gz", sep="\t", index=False)
    (folder / "labs.csv").write_text("encounter_id,test,value,collected_at\n")
    inputs, out = contents(folder), folder / "out {% é's"
    result = run(folder, out)
    assert result.status == 0, result.output
    assert inputs.items() <= contents(folder).items()
    return folder, out, result.output


def test_awkward_text_stays_text_and_risks_equal_statsmodels(first_run, stays):
    _, out, _ = first_run
    design = pd.get_dummies(stays[WARD]).join(stays[FRAILTY]).astype(float)
    expected = Logit(stays["died_in_hospital"] == "Y", design).fit(disp=False).predict()
    risks = query(out, "select * from casemix__mortality_risk where model_name = 'own' order by encounter_id")
    np.testing.assert_allclose(risks["predicted_risk"], expected, atol=1e-6)
    assert set(query(out, "from casemix__facility_mortality")["facility_id"]) == set(FACILITIES)
    assert set(query(out, "from casemix__encounter_scores")["diagnosis_group"]) == {"CIR019"}
    assert any(FRAILTY in term for term in query(out, "from casemix__coefficients")["term"])


def test_no_deaths_and_all_deaths_are_skipped_with_a_reason(first_run):
    _, out, output = first_run
    assert re.search("Skipped no_deaths: .*too few", output)
    assert re.search("Skipped all_deaths: .*(too few|surviv)", output)
    assert set(ModelStore.read(out / "seeds/casemix").in_use({})) == {"own"}


def test_a_seed_that_a_spreadsheet_saved_or_someone_edited_is_refused(first_run, tmp_path):
    text = SEED.path(first_run[1] / "seeds/casemix").read_text(encoding="utf-8")
    for edited in (re.sub(r"(\.\d{9})\d+", r"\1", text), text.replace(",", ";"), text.replace(",own,", ",mine,")):
        SEED.path(tmp_path).write_text(edited, encoding="utf-8")
        with pytest.raises(CasemixError, match="edited or cut short"):
            ModelStore.read(tmp_path)


def test_git_would_commit_no_patient_data(first_run, tmp_path):
    git = ["git", f"--git-dir={tmp_path / 'git'}", f"--work-tree={first_run[1]}"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    listed = subprocess.check_output([*git, "ls-files", "--others", "--exclude-standard"], text=True).splitlines()
    assert "seeds/casemix/casemix_fitted_models.csv" in listed
    assert not [name for name in listed if b"7000001" in (first_run[1] / name).read_bytes()]


def test_a_failed_run_keeps_the_outputs_and_says_where_its_rows_are(first_run, stays, tmp_path):
    _, out, _ = first_run
    stays.assign(died_in_hospital="Secret").to_csv(tmp_path / "encounters.csv")
    before = contents(out)
    status, output = run(tmp_path, out)
    assert (status, "Secret" in output, str(out / "draft/casemix.duckdb") in output) == (1, False, True), output
    assert contents(out) == before
    assert query(out / "draft", "from casemix__data_quality_rows")["encounter_id"].nunique() == len(stays)


def test_one_stay_is_scored_by_seeds_from_windows_and_with_an_earlier_import(first_run, stays, tmp_path):
    earlier, out = first_run[1], tmp_path / "out"
    risk = "select predicted_risk from casemix__mortality_risk where encounter_id = '7000000'"
    expected = query(earlier, risk)
    shutil.copytree(earlier, out)
    (tmp_path / "ccsr.csv").write_text("code,default_inpatient,ccsr_1\nI509,CIR001,CIR001\n")
    imported = casemix("import", "ccsr", tmp_path / "ccsr.csv", "--project-dir", out)
    assert imported.status == 0, imported.output
    for seed in out.glob("seeds/casemix/*.csv"):
        seed.write_bytes(b"\xef\xbb\xbf" + seed.read_bytes().replace(b"\n", b"\r\n"))

    stays.head(1).to_csv(tmp_path / "encounters.csv")
    (tmp_path / "diagnoses.csv").write_text("encounter_id,code,is_principal\n7000000,I50.9,1\n")
    result = run(tmp_path, out, "--models", out)
    assert result.status == 0, result.output
    pd.testing.assert_frame_equal(query(out, risk), expected)
    assert query(out, "from casemix__encounter_scores")["diagnosis_group"].tolist() == ["CIR001"]


def test_no_stays_is_a_clear_error(stays, tmp_path):
    stays.head(0).to_csv(tmp_path / "encounters.csv")
    status, output = run(tmp_path, tmp_path / "out")
    assert (status, "has a header and no stays" in output) == (1, True), output


@pytest.mark.parametrize("name", ["casemix_lookback_day", "lookback_days", "CASEMIX_LOOKBACK_DAYS"])
def test_a_misspelt_var_is_refused(tmp_path, name):
    (tmp_path / "encounters.csv").write_text("encounter_id\n1\n")
    status, output = run(tmp_path, tmp_path / "out", **{name: 365})
    assert (status, "Did you mean casemix_lookback_days?" in output) == (1, True)


def test_pins_that_are_no_mapping_are_refused(tmp_path):
    (tmp_path / "encounters.csv").write_text("encounter_id\n1\n")
    status, output = run(tmp_path, tmp_path / "out", casemix_model_versions=["v1"])
    assert (status, "casemix_model_versions must be a mapping" in output) == (1, True), output


def test_a_run_looks_for_the_files_that_the_package_reads():
    macros = Macros(duckdb.connect())
    assert set(TABLES) == set(macros.contract())
    for preset, files in PRESET_FILES.items():
        paths = [*REPOSITORY.glob(f"models/staging/presets/*__{preset}_*.sql")]
        sql = "".join(path.read_text(encoding="utf-8") for path in paths).replace(
            "tuva_stays(", "preset_table('encounter'"
        )
        assert set(re.findall(r"preset_table\('(\w+)'", sql)) == set(files)
