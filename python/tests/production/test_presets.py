"""MIMIC-IV on its open demo; Tuva and CIHI on a few stays in their layouts."""

import duckdb
import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import SHARED_DATA, STAGING, casemix, needs_shared_data, table

pytestmark = pytest.mark.slow_on_postgres

MIMIC = SHARED_DATA / "mimic_iv"
TUVA = {
    "encounter": table(
        "encounter_id,person_id,encounter_type,encounter_start_date,encounter_end_date,admit_source_code,"
        "admit_type_code,discharge_disposition_code,facility_npi,facility_name,delivery_flag,primary_diagnosis_code,"
        """drg_code,data_source
        died,p,acute inpatient,2024-01-10,2024-01-15,4,1,20,1,,0,I214,,claims
        moved,p,acute inpatient,2023-01-10,2023-01-15,1,3,02,1,,0,,,claims
        open,p,acute inpatient,2022-01-10,,1,9,30,1,,0,,,claims
        visit,p,office visit,2024-01-01,2024-01-01,,,,1,,0,,,claims"""
    ),
    "patient": table("""
        person_id,sex,race,birth_date,death_date,data_source
        p,female,white,1950-06-01,2024-01-15,claims
        p,female,white,1950-06-02,,clinic
    """),
    "condition": table("""
        encounter_id,claim_id,code_system,source_code,condition_rank,present_on_admit_code,data_source
        died,hospital,icd-10-cm,I214,1,Y,claims
        died,hospital,icd-10-cm,I639,2,N,claims
        died,physician,icd-10-cm,I639,1,,claims
        moved,other,icd-10-cm,J189,1,,claims
        moved,other,snomed-ct,233604007,2,,claims
        visit,third,icd-10-cm,E119,1,,claims
    """),
    "procedure": table("""
        encounter_id,code_system,source_code,procedure_date,data_source
        died,icd-10-pcs,027034Z,2024-01-10,claims
        died,hcpcs,92928,2024-01-10,claims
        visit,hcpcs,99213,2024-01-01,claims
    """),
    "lab_result": table(
        "person_id,source_component_code,normalized_component_code,status,result,result_datetime,"
        """collection_datetime,source_units,normalized_units
        p,NA1,2951-2,final,125,,2024-01-10 03:00:00,mmol/L,
        p,NA1,2951-2,entered-in-error,99,,2024-01-10 03:00:00,mmol/L,"""
    ),
}


def assert_expected_of_mimic(scores):
    expected = pd.read_csv(MIMIC / "expected.csv", dtype={"encounter_id": str}, index_col=0).sort_index()
    scores = scores.set_index("encounter_id").sort_index()[expected.columns]
    pd.testing.assert_frame_equal(scores, expected, check_dtype=False, check_index_type=False)


@needs_shared_data
def test_mimic_iv_as_published(tmp_path):
    result = casemix("run", MIMIC / "source", "--out", tmp_path, "--vars", "{casemix_preset: mimic_iv}")
    assert result.status == 0, result.output
    expected = pd.read_csv(MIMIC / "contract/encounters.csv").sort_values("encounter_id")
    with duckdb.connect(tmp_path / "casemix.duckdb") as database:
        assert_expected_of_mimic(database.sql("from casemix__encounter_scores").df())
        stays = database.sql("from casemix__encounters order by encounter_id").df()
    for column in ("age_years", "admission_type", "died_in_hospital"):
        assert list(stays[column]) == list(expected[column])


@needs_shared_data
@pytest.mark.slow
def test_mimic_iv_as_typed_sources(new_consumer, warehouse):
    consumer = new_consumer(warehouse, {}, casemix_preset="mimic_iv")
    names = ["admissions", "patients", "diagnoses_icd", "procedures_icd", "labevents"]
    for name in names:
        typed = duckdb.read_csv(MIMIC / f"source/hosp/{name}.csv.gz", sample_size=-1).df()
        consumer.warehouse.load(name, typed)
    source = {"name": "mimic_iv", "schema": consumer.warehouse.schema, "tables": [{"name": name} for name in names]}
    consumer.write("models/sources.yml", {"sources": [source]})
    consumer.build("--select", "+casemix__encounter_scores", "--indirect-selection", "empty", "--warn-error")
    assert_expected_of_mimic(consumer.read("casemix__encounter_scores"))


def test_tuva_by_schema(new_consumer, warehouse):
    consumer = new_consumer(warehouse, {}, casemix_preset="tuva")
    with pytest.raises(CasemixError, match="reads the table encounter, which is not in"):
        consumer.dbt("run", *STAGING, casemix_preset_schema=consumer.warehouse.schema)
    for name, frame in TUVA.items():
        consumer.warehouse.load(name, frame)
    consumer.dbt("run", *STAGING, casemix_preset_schema=consumer.warehouse.schema)

    stays = "encounter_id, age_years, admission_type, died_in_hospital, transferred_in, transferred_out"
    assert consumer.rows(f"select {stays} from casemix__encounters order by 1") == [
        ["died", 73, "emergent", True, True, False],
        ["moved", 72, "elective", False, False, True],
        ["open", 71, None, None, False, False],
    ]
    assert consumer.rows("select code, is_principal, present_on_admission from stg_casemix__diagnoses order by 1") == [
        ["I214", True, "Y"],
        ["I639", False, "N"],
        ["J189", True, None],
    ]
    procedures = consumer.rows("select code, code_system from stg_casemix__procedures order by 1")
    assert procedures == [["027034Z", "icd10pcs"], ["92928", "cpt"]]
    assert consumer.rows("select patient_id, test, value from stg_casemix__labs") == [["p", "2951-2", 125]]


def test_tuva_as_a_package_is_built_first_and_the_users_vars_win(new_consumer):
    own = table("encounter_id,code,code_system,is_principal\ndied,C780,icd10cm,true")
    columns = {"encounters": {"facility_id": "data_source"}}
    consumer = new_consumer("duckdb", {"diagnoses": own}, casemix_preset="tuva", casemix_columns=columns)
    consumer.write("dbt_packages/tuva/dbt_project.yml", {"name": "the_tuva_project"})
    for name in ("encounter", "patient", "condition", "procedure"):
        consumer.warehouse.load(name, TUVA[name])
        consumer.write(f"dbt_packages/tuva/models/core__{name}.sql", f"select * from main.{name}")
    consumer.dbt("run", "--select", "+stg_casemix__diagnoses", "casemix__encounters", "--warn-error")
    assert consumer.rows("select distinct facility_id from casemix__encounters") == [["claims"]]
    assert consumer.rows("select code from stg_casemix__diagnoses") == [["C780"]]


def test_cihi_types_in_wide_columns(new_consumer, warehouse):
    abstracts = table("""
        encounter_id,code_1,type_1,code_2,type_2,code_3,type_3,emergency
        arose,I63.9,M,I639,2,I50.0,1,
        moved,J18.9,m,C78.0,W,E11.9,3,I21.4
        transfer,J18.9,M,I21.4,X,I21.4,2,
        typo,J18.9,M,I50.0,N,,,
    """)
    columns = {"code": ["code_1...code_3", "emergency"], "diagnosis_type": ["type_1...type_3", None]}
    consumer = new_consumer(
        warehouse,
        {"encounters": abstracts, "diagnoses": abstracts},
        casemix_preset="cihi",
        casemix_columns={"diagnoses": columns},
    )
    consumer.dbt("run", *STAGING)
    found = "encounter_id, code, is_principal, present_on_admission, unreadable_columns is not null"
    assert sorted(consumer.rows(f"select {found} from stg_casemix__diagnoses where code_system = 'icd10ca'")) == [
        ["arose", "I50.0", False, "Y", False],
        ["arose", "I63.9", True, "N", False],
        ["arose", "I639", False, "N", False],
        ["moved", "C78.0", False, "Y", False],
        ["moved", "I21.4", False, "Y", False],
        ["moved", "J18.9", True, "Y", False],
        ["transfer", "I21.4", False, "N", False],
        ["transfer", "I21.4", False, "N", False],
        ["transfer", "J18.9", True, "Y", False],
        ["typo", "I50.0", False, None, True],
        ["typo", "J18.9", True, "Y", False],
    ]
