"""MIMIC-IV on its open demo; Tuva and CIHI on a few stays in their layouts."""

import duckdb
import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import REPOSITORY, SHARED_DATA, STAGING, casemix, needs_shared_data, table

pytestmark = pytest.mark.slow_on_postgres

MIMIC = SHARED_DATA / "mimic_iv"
MIMIC_TABLES = ["admissions", "patients", "labevents"]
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


def declare_mimic(consumer, names):
    source = {"name": "mimic_iv", "schema": consumer.warehouse.schema, "tables": [{"name": name} for name in names]}
    consumer.write("models/sources.yml", {"sources": [source]})


def mimic_consumer(new_consumer, warehouse, stays, **variables):
    """A project with MIMIC's admissions and patients for these stays, all admitted at noon on 2150-01-01."""
    consumer = new_consumer(
        warehouse, {}, casemix_preset="mimic_iv", casemix_diagnoses=False, casemix_procedures=False, **variables
    )
    admission = table(
        "admittime,dischtime,edregtime,admission_type,admission_location,discharge_location,hospital_expire_flag,"
        """insurance,marital_status,race
        2150-01-01 12:00:00,2150-01-05 12:00:00,,URGENT,EMERGENCY ROOM,HOME,0,,,WHITE"""
    )
    patient = table("gender,anchor_age,anchor_year,dod\nF,60,2150,")
    keys = pd.DataFrame({"subject_id": stays, "hadm_id": stays}, dtype="string")
    consumer.warehouse.load("admissions", keys.merge(admission, how="cross"))
    consumer.warehouse.load("patients", keys[["subject_id"]].merge(patient, how="cross"))
    return consumer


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
    first = pd.read_csv(MIMIC / "source/hosp/services.csv.gz").sort_values("transfertime").groupby("hadm_id").first()
    is_surgical = first.curr_service.str.contains("SURG|ORTHO|TRAUM")
    assert list(stays.service) == list(is_surgical.map({True: "surgical", False: "medical"}))


@needs_shared_data
@pytest.mark.slow
def test_mimic_iv_as_typed_sources(new_consumer, warehouse):
    consumer = new_consumer(warehouse, {}, casemix_preset="mimic_iv")
    names = ["admissions", "patients", "diagnoses_icd", "procedures_icd", "labevents", "services"]
    for name in names:
        typed = duckdb.read_csv(MIMIC / f"source/hosp/{name}.csv.gz", sample_size=-1).df()
        consumer.warehouse.load(name, typed)
    declare_mimic(consumer, names)
    consumer.build("--select", "+casemix__encounter_scores", "--indirect-selection", "empty", "--warn-error")
    assert_expected_of_mimic(consumer.read("casemix__encounter_scores"))
    assert consumer.rows("select count(service) = count(*) from casemix__encounters") == [[True]]


def test_mimic_iv_results_as_text(new_consumer, warehouse):
    wbc, glucose, bilirubin = (51301, "K/uL"), (50931, "mg/dL"), (50885, "mg/dL")
    # The item, value, valuenum and comments of a stay's one result; and its LAPS.
    cases = [
        (wbc, "<0.1", None, None, 29),
        (wbc, "LESS THAN 0.1", None, None, 29),
        (wbc, "1.5", None, None, 29),
        (wbc, None, None, "<0.1*.  Checked.\nCalled to ___.", 29),
        (wbc, "___", None, "Less than .1 K/uL.", 29),
        (wbc, None, None, "LESS THAN OR EQUAL TO 1 .", 29),
        (wbc, ">=100", None, "___", 15),
        (glucose, None, None, "GREATER THAN 500.  VERIFIED.", 3),
        (glucose, None, None, ">1,000*.", 3),
        (glucose, "___", "30", ">125 PROVISIONAL DIABETES.", 16),
        (bilirubin, None, None, "<0.2.", 0),
        (bilirubin, None, None, ">2.", None),
        (wbc, "ERROR", None, "<0.1.", 0),
        (wbc, "___", None, "___", 0),
        (wbc, None, None, "UNABLE TO REPORT.", 0),
        (wbc, None, None, "LESS THAN 1.5 ML RECEIVED.", 0),
        (glucose, None, None, "IF FASTING, 70-100 NORMAL, >125 PROVISIONAL DIABETES.", 0),
    ]
    results = pd.DataFrame(
        [(stay, stay, stay, *item, *texts, "2150-01-01 09:00:00") for stay, (item, *texts, _) in enumerate(cases, 101)],
        columns=[
            "subject_id",
            "hadm_id",
            "specimen_id",
            "itemid",
            "valueuom",
            "value",
            "valuenum",
            "comments",
            "charttime",
        ],
        dtype="string",
    )
    consumer = mimic_consumer(new_consumer, warehouse, results.hadm_id)
    declare_mimic(consumer, MIMIC_TABLES)
    consumer.warehouse.load("labevents", results)
    consumer.build("--select", "+casemix__laps", "--indirect-selection", "empty")
    assert consumer.rows("select laps from casemix__laps order by encounter_id") == [[case[-1]] for case in cases]


def test_mimic_iv_service_is_that_at_admission_wherever_the_table_is(new_consumer, warehouse):
    services = table("""
        hadm_id,transfertime,curr_service
        101,2150-01-03 08:00:00,CSURG
        101,2150-01-01 12:01:00,CMED
        102,2150-01-01 11:00:00,ORTHO
        102,2150-01-01 13:00:00,MED
        103,2150-01-01 06:00:00,MED
        103,2150-01-01 11:00:00,TRAUM
        104,2150-01-01 12:00:00,PSYCH
    """)
    expected = ["medical", "surgical", "surgical", "medical", None]
    consumer = mimic_consumer(new_consumer, warehouse, ["101", "102", "103", "104", "105"], casemix_labs=False)

    def read(**variables):
        consumer.dbt("run", "--select", "+casemix__encounters", "--warn-error", **variables)
        return [
            service for (service,) in consumer.rows("select service from casemix__encounters order by encounter_id")
        ]

    by_schema = {"casemix_preset_schema": consumer.warehouse.schema}
    assert read(**by_schema) == [None] * 5
    declare_mimic(consumer, [*MIMIC_TABLES, "services"])
    assert read() == [None] * 5

    declare_mimic(consumer, MIMIC_TABLES)
    consumer.warehouse.load("services", table("name,price\nparking,5"))
    assert read() == [None] * 5
    consumer.warehouse.load("services", services)
    assert read() == expected
    assert read(**by_schema) == expected


@needs_shared_data
def test_mimic_iv_services_from_an_external_file_and_divided_otherwise(new_consumer):
    consumer = new_consumer(
        "duckdb",
        {},
        casemix_preset="mimic_iv",
        casemix_columns={"encounters": {"service": "admitting_service"}},
        casemix_values={"encounters": {"service": {"GYN": "surgical", "*": "medical"}}},
        **dict.fromkeys(["casemix_diagnoses", "casemix_procedures", "casemix_labs"], False),
    )
    source = {
        "name": "mimic_iv",
        "meta": {"external_location": f"{MIMIC}/source/hosp/{{name}}.csv.gz"},
        "tables": [{"name": name} for name in ("admissions", "patients", "services")],
    }
    consumer.write("models/sources.yml", {"sources": [source]})
    consumer.dbt("run", "--select", "+casemix__encounters")
    surgical = consumer.rows("select encounter_id from casemix__encounters where service = 'surgical' order by 1")
    assert surgical == [["25563031"], ["28003918"]]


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


def read_tuva(new_consumer, warehouse, **tables):
    consumer = new_consumer(warehouse, {}, casemix_preset="tuva")
    for name, frame in (TUVA | tables).items():
        consumer.warehouse.load(name, frame)
    consumer.dbt("run", *STAGING, casemix_preset_schema=consumer.warehouse.schema)
    return consumer


@pytest.mark.parametrize("dtype", ["string", "float64"])
def test_tuva_codes_that_lost_or_gained_zeros(new_consumer, warehouse, dtype):
    codes = table("""
        encounter_id,discharge_disposition_code,admit_type_code,admit_source_code
        a,2,01,04
        b,0,3.0,4.0
        c,20.0,2,1
        d,5.0,9,1
        e,1,4,5
        f,99,1,1
        g,25,1,1
    """).set_index("encounter_id")
    codes = codes.astype(dtype).assign(person_id=codes.index)
    stay = TUVA["encounter"].head(1).drop(columns=["encounter_id", *codes])
    consumer = read_tuva(new_consumer, warehouse, encounter=codes.reset_index().merge(stay, how="cross"))
    found = "died_in_hospital, transferred_out, admission_type, transferred_in, unreadable_columns is not null"
    assert consumer.rows(f"select {found} from casemix__encounters order by encounter_id") == [
        [False, True, "emergent", True, False],
        [None, False, "elective", True, False],
        [True, False, "emergent", False, False],
        [False, True, None, False, False],
        [False, False, "newborn", False, False],
        [None, False, "emergent", False, False],
        [None, False, "emergent", False, True],
    ]


def test_tuva_lab_with_only_an_order_code(new_consumer, warehouse):
    results = table("""
        result,normalized_component_code,source_component_code,normalized_order_code,source_order_code
        1,,,2951-2,NA1
        2,,,,2160-0
        3, , ,6690-2,
        4,,2345-7,24321-2,BMP
    """)
    rest = TUVA["lab_result"].head(1).drop(columns=results.columns, errors="ignore")
    rest = rest.assign(source_units=" ", normalized_units="mmol/L")
    consumer = read_tuva(new_consumer, warehouse, lab_result=results.merge(rest, how="cross"))
    found = consumer.rows("select test, unit from stg_casemix__labs order by value")
    assert found == [[test, "mmol/L"] for test in ("2951-2", "2160-0", "6690-2", "2345-7")]


def test_tuva_clinical_records_in_their_sources_words(new_consumer, warehouse):
    stay = TUVA["encounter"].head(1).assign(encounter_type="Acute Inpatient", discharge_disposition_code="Expired")
    conditions = table("""
        encounter_id,claim_id,code_system,source_code,condition_rank,present_on_admit_code,status,data_source
        died,,icd-10-cm,I214,1,,active,claims
        died,,icd-10-cm,I509,2,,,claims
        died,,icd-10-cm,C780,3,,Entered-in-Error,claims
    """)
    consumer = read_tuva(new_consumer, warehouse, encounter=stay, condition=conditions)
    assert consumer.rows("select code from stg_casemix__diagnoses order by 1") == [["I214"], ["I509"]]
    outcome = "select died_in_hospital, trim(unreadable_columns) from casemix__encounters"
    assert consumer.rows(outcome) == [[None, "died_in_hospital"]]
    values = {"encounters": {"died_in_hospital": {"Expired": True}}}
    consumer.dbt("run", *STAGING, casemix_preset_schema=consumer.warehouse.schema, casemix_values=values)
    assert consumer.rows(outcome) == [[True, None]]


def test_tuva_as_a_package_is_built_first_and_the_users_vars_win(new_consumer):
    own = table("encounter_id,code,code_system,is_principal\ndied,C780,icd10cm,true")
    columns = {"encounters": {"facility_id": "data_source"}}
    consumer = new_consumer("duckdb", {"diagnoses": own}, casemix_preset="tuva", casemix_columns=columns)
    consumer.write("packages.yml", {"packages": [{"local": str(REPOSITORY)}, {"local": "dbt_packages/tuva"}]})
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


def test_cihi_types_follow_the_hsmr(new_consumer, warehouse):
    # A stay's codes and types; and its Charlson index and principal diagnosis.
    cases = {
        "metastasis as 3": ([("J18.9", "M"), ("C78", "3")], 6, "J189"),
        "cancer as 3": ([("J18.9", "m"), (" c34.10† ", "3.0")], 2, "J189"),
        "complicated diabetes as 3": ([("J18.9", "M"), ("E11.23+", " 3 "), ("N08.3*", "3")], 2, "J189"),
        "others as 3": ([("J18.9", "M"), ("E11.9", "3"), ("I50.0", "03"), ("C44.9", "3")], 0, "J189"),
        "3 and 2": ([("J18.9", "M"), ("C78.0", "3"), ("C780", "2")], 0, "J189"),
        "3 and M": ([("C78.0", "M"), ("c780", "3")], 0, "C780"),
        "1 and 2": ([("J18.9", "M"), ("I50.0", "1"), ("i500 ", "2.0")], 0, "J189"),
        "1 and M": ([("I50.0", "M"), ("I500", "1")], 0, "I500"),
        "W and M": ([("I50.0", "M"), ("I50.0", "W")], 0, "I500"),
        "1 and another code as 2": ([("J18.9", "M"), ("I50.0", "1"), ("I50.9", "2")], 1, "J189"),
        "6": ([("E11.52†", "M"), ("I79.2*", "6")], 2, "I792"),
        "6 and 1": ([("G30.9", "6.0"), ("G309", "1"), ("J18.9", "M")], 0, "G309"),
        "6 beside M and 1": ([("J17.0", "6"), ("I50.0", "M"), ("I50.0", "1")], 1, "J170"),
        "6 beside M and 2": ([("J17.0", "6"), ("I50.0", "M"), ("I50.0", "2")], 0, "J170"),
        "6 and M": ([("I50.0", "6"), ("I50.0", "M")], 0, "I500"),
        "6 with no code": ([("I50.0", "M"), (None, "6"), ("NA", "6")], 0, "I500"),
        "emergency": ([("J18.9", "M"), ("I50.0", "NA"), ("I50.0", "2")], 1, "J189"),
    }
    diagnoses = pd.DataFrame(
        [(stay, *row) for stay, (rows, *_) in cases.items() for row in rows],
        columns=["encounter_id", "code", "diagnosis_type"],
        dtype="string",
    )
    tables = {"encounters": pd.DataFrame({"encounter_id": list(cases)}), "diagnoses": diagnoses}
    consumer = new_consumer(warehouse, tables, casemix_preset="cihi")
    consumer.build("--select", "+casemix__charlson", "+casemix__diagnosis_groups", "--indirect-selection", "empty")
    found = consumer.rows(
        "select encounter_id, charlson_index, principal_code "
        "from casemix__charlson inner join casemix__diagnosis_groups using (encounter_id)"
    )
    assert {stay: scores for stay, *scores in found} == {stay: scores for stay, (_, *scores) in cases.items()}


def test_cihi_types_loaded_as_numbers(new_consumer, warehouse):
    abstracts = pd.DataFrame(
        {"encounter_id": ["a", "b"], "code_1": "G20", "type_1": "M", "code_2": ["C78.0", "F02.3"], "type_2": [3.0, 6.0]}
    )
    columns = {"diagnoses": {"code": "code_1...code_2", "diagnosis_type": "type_1...type_2"}}
    tables = {"encounters": abstracts, "diagnoses": abstracts}
    consumer = new_consumer(warehouse, tables, casemix_preset="cihi", casemix_columns=columns)
    consumer.dbt("run", *STAGING)
    assert consumer.rows("select encounter_id, code, is_principal from stg_casemix__diagnoses order by 1, 2") == [
        ["a", "C78.0", False],
        ["a", "G20", True],
        ["b", "F02.3", True],
        ["b", "G20", False],
    ]
