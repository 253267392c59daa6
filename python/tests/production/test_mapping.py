"""Mapping without SQL: wide columns, computed columns and value maps."""

import re

import duckdb
import pandas as pd
import pytest
import yaml

from casemix.commands.inputs import find_inputs
from casemix.errors import CasemixError
from casemix.warehouse.project import Project
from support.consumer import REPOSITORY, SHARED_DATA, STAGING, casemix, needs_shared_data, table

STAYS = table("""
    id,status,kind,moved,months,site,dx1,dx2,dx10,poa1,poa2,op_01_code,op_02_code,op_01_on,op_02_on
    a,01,1,No,240,x,I50.9,E11.9,C78.0,Y,N,0DTJ4ZZ,0FT44ZZ,2024-01-02,2024-01-03
    b,20,2,Yes,6,y,J18.9,,I50.9,Y,,,0FT44ZZ,,2024-02-01
    c,010,3,,12,y,,NA,,,,,,,
""").assign(dx3=pd.array([None] * 3, dtype="Int64"), kind=lambda stays: stays["kind"].astype("int64"))
LABS = table("""
    encounter_id,test,value,collected_at
    a,0123,125,2024-01-01
    a,4711,3,2024-01-01
    a,08,2,2024-01-01
    a,1.10,1,2024-01-01
    b,sodium,140,2024-01-01
""")
SETTINGS = """
    casemix_diagnoses: "{{ source('raw', 'encounters') }}"
    casemix_procedures: "{{ source('raw', 'encounters') }}"
    casemix_diagnosis_code_system: icd10cm
    casemix_procedure_code_system: icd10pcs
    casemix_passthrough: [region]
    casemix_columns:
      encounters:
        encounter_id: id
        died_in_hospital: status
        admission_type: kind
        transferred_in: moved
        is_delivery: false
        age_years: {sql: "cast(months as integer) / 12.0"}
        region: {sql: "upper(site)"}
      diagnoses: {encounter_id: id, code: [dx1...dx3, dx10], present_on_admission: [poa1...poa2, null, null]}
      procedures:
        encounter_id: id
        code: op_01_code...op_02_code
        performed_at: op_01_on ... op_02_on
        is_principal: op_02_code
    casemix_values:
      encounters:
        died_in_hospital: {01: no, 20: Y, 010: yes}
        admission_type: {"01": elective, "*": emergent}
        transferred_in: {No: yes, Yes: no, null: yes}
      labs:
        test: {0123: sodium, 4711: albumin, 08: wbc, 1.10: glucose}
"""


@pytest.fixture(scope="module")
def mapped(new_consumer, warehouse):
    consumer = new_consumer(warehouse, {"encounters": STAYS, "labs": LABS})
    # As text, so that it is dbt's YAML that reads the keys.
    project = (consumer.folder / "dbt_project.yml").read_text()
    consumer.write("dbt_project.yml", project + re.sub("(?m)^  ", "", SETTINGS))
    consumer.write(
        "models/own.sql",
        """{{ casemix.charlson(source('raw', 'encounters'), code_system='icd10cm',
           columns={'encounter_id': 'id', 'code': ['dx1', 'dx2', 'dx10'], 'is_principal': false}) }}""",
    )
    consumer.dbt("seed", "--select", "+own", "+int_casemix__inputs")
    consumer.dbt("run", *STAGING, "own")
    return consumer


def test_wide_diagnoses_become_rows_with_their_twins(mapped):
    sql = "select encounter_id, code, is_principal, present_on_admission from stg_casemix__diagnoses order by 1, 2"
    assert mapped.rows(sql) == [
        ["a", "C78.0", False, None],
        ["a", "E11.9", False, "N"],
        ["a", "I50.9", True, "Y"],
        ["b", "I50.9", False, None],
        ["b", "J18.9", True, "Y"],
    ]


def test_wide_procedures_keep_their_dates_and_the_chosen_principal(mapped):
    sql = "select code, is_principal, performed_at from stg_casemix__procedures order by 3"
    assert mapped.rows(sql) == [
        ["0DTJ4ZZ", False, pd.Timestamp("2024-01-02")],
        ["0FT44ZZ", True, pd.Timestamp("2024-01-03")],
        ["0FT44ZZ", True, pd.Timestamp("2024-02-01")],
    ]


def test_a_public_macro_takes_wide_columns(mapped):
    assert mapped.read("own", "encounter_id")["charlson_index"].to_dict() == {"a": 8, "b": 1}


def test_columns_may_be_computed_or_constant(mapped):
    sql = "select age_years, region, is_delivery from casemix__encounters order by encounter_id"
    assert mapped.rows(sql) == [[20, "X", False], [0.5, "Y", False], [1, "Y", False]]


def test_value_maps_hold_whatever_yaml_made_of_the_keys(mapped):
    sql = "select died_in_hospital, admission_type, transferred_in from casemix__encounters order by encounter_id"
    assert mapped.rows(sql) == [[False, "elective", True], [True, "emergent", False], [True, "emergent", True]]
    tests = mapped.query("select test from stg_casemix__labs order by value")["test"]
    assert list(tests) == ["glucose", "wbc", "albumin", "sodium", "sodium"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"code": "dx1...dx4"}, 'no column "dx4"'),
        ({"code": "dx3...dx1"}, "is not a range"),
        ({"code": "dx1...poa2"}, "is not a range"),
        ({"code": "dx1...dx3", "present_on_admission": "poa1...poa2"}, "as many columns as code"),
        ({"code": ["dx1", "kind"]}, "leading zeros are lost"),
        ({"code": {"sequel": "dx1"}}, '"sequel" is not known'),
    ],
)
def test_a_wrong_mapping_is_explained(project, columns, message):
    with pytest.raises(CasemixError, match=message):
        relation, renames = "encounters", {"encounter_id": "id"} | columns
        project.macro("read_input", table="diagnoses", relation=relation, renames=renames, code_system="icd10")


@pytest.fixture(scope="module")
def project(new_consumer):
    with Project(new_consumer("duckdb", {"encounters": STAYS}).folder) as project:
        yield project


def test_a_key_that_may_be_two_of_the_values_is_refused(new_consumer):
    consumer = new_consumer("duckdb", {"encounters": table("encounter_id,sex\na,008\nb,010")})
    with pytest.raises(CasemixError, match="Put the keys of this map in quotes"):
        consumer.dbt("run", *STAGING, casemix_values=yaml.safe_load("encounters: {sex: {010: f, '*': m}}"))


def test_one_file_may_feed_several_tables_and_is_loaded_once(tmp_path):
    for name in ("stays.csv", "diagnoses.csv", "labs.csv"):
        (tmp_path / name).touch()
    named = {"casemix_encounters": "stays.csv", "casemix_diagnoses": "stays.csv", "casemix_labs": False}
    files, variables = find_inputs(tmp_path, named)
    assert files == {"encounters": tmp_path / "stays.csv"}
    assert variables["casemix_diagnoses"] == variables["casemix_encounters"] != "stays.csv"
    with pytest.raises(CasemixError, match="has no such file"):
        find_inputs(tmp_path, {"casemix_encounters": "stays"})


@needs_shared_data
@pytest.mark.slow
def test_nhds_by_the_configuration_in_the_docs(tmp_path):
    settings = (REPOSITORY / "docs/examples/nhds.yml").read_text()
    result = casemix("run", SHARED_DATA / "nhds/source", "--out", tmp_path, "--no-fit", "--vars", settings)
    assert result.status == 0, result.output
    expected = pd.read_csv(SHARED_DATA / "nhds/expected.csv.gz", dtype={"encounter_id": str}, index_col=0)
    with duckdb.connect(tmp_path / "casemix.duckdb") as database:
        scores = database.sql("from casemix__encounter_scores").df().set_index("encounter_id")
    pd.testing.assert_frame_equal(scores[expected.columns].sort_index(), expected.sort_index(), check_dtype=False)
