"""Scores of real stays, against R's comorbidity, Rgemini, AHRQ and GEMINI."""

import pandas as pd
import pytest

from support.consumer import SHARED_DATA, needs_shared_data

pytestmark = [needs_shared_data, pytest.mark.slow_on_postgres]

SCORE_TABLES = ("--select", "+casemix__encounter_scores")


def read(path):
    return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, dtype="string")


@pytest.mark.parametrize("name", ["laps_si", "mimic_iv", "nhds", "sao_paulo"])
def test_scores_equal_the_expected_file_on_every_row(new_consumer, warehouse, name):
    tables = {path.name.split(".")[0]: read(path) for path in (SHARED_DATA / name / "contract").iterdir()}
    scores = new_consumer(warehouse, tables).build(*SCORE_TABLES).read("casemix__encounter_scores", "encounter_id")
    (path,) = (SHARED_DATA / name).glob("expected.csv*")
    expected = pd.read_csv(path, dtype={"encounter_id": str}).set_index("encounter_id").sort_index()
    pd.testing.assert_frame_equal(scores[expected.columns], expected, check_dtype=False, check_index_type=False)
    if "diagnoses" in tables:
        assert scores["diagnosis_group"].notna().mean() >= 0.995


@pytest.fixture(scope="module")
def groups(new_consumer):
    ahrq = read(SHARED_DATA / "ccsr/ahrq_v2022_1.csv.gz").query("default_inpatient != 'XXX000'")
    gemini = read(SHARED_DATA / "ccsr/ICD10_to_CCSR_Canadian.csv")
    codes = pd.concat(
        [
            pd.DataFrame({"code": ahrq["code"], "code_system": "icd10cm", "official": ahrq["default_inpatient"]}),
            pd.DataFrame(
                {"code": gemini["diagnosis_code"], "code_system": "icd10ca", "official": gemini["ccsr_default"]}
            ),
        ]
    )
    codes = codes.assign(encounter_id=codes["code_system"] + codes["code"], is_principal=True)
    consumer = new_consumer("duckdb", {"encounters": codes[["encounter_id"]], "diagnoses": codes})
    found = consumer.build("--select", "+casemix__diagnosis_groups").read("casemix__diagnosis_groups")
    return codes.merge(found).assign(agrees=lambda rows: rows["official"].eq(rows["diagnosis_group"]).fillna(False))


def test_groups_agree_with_the_official_maps(groups):
    agreement = groups.groupby("code_system")["agrees"].mean()
    assert agreement["icd10cm"] >= 0.98
    assert agreement["icd10ca"] >= 0.88


def test_the_common_admissions_are_all_right(groups):
    common = groups[(groups["code_system"] == "icd10cm") & groups["code"].str.match("I110|I130|A419|J441|E11|U071|S72")]
    assert len(common) > 1000
    assert common["agrees"].all()
