import zipfile

import pandas as pd
import pytest

from casemix.commands.importing import import_ccsr
from casemix.errors import CasemixError
from casemix.storage.imported import SEED
from support.consumer import SHARED_DATA, needs_shared_data

pytestmark = pytest.mark.slow_on_postgres

# Laid out as AHRQ's, with groups of our own choosing. We ship A41.9 as INF002 and I50.9 as CIR019.
AHRQ = """'ICD-10-CM CODE','ICD-10-CM CODE DESCRIPTION','Default CCSR CATEGORY IP','CCSR CATEGORY 1','CCSR CATEGORY 2'
'A419',"Sepsis, unspecified",'INF002','INF002',' '
'I509',Someone's failure,'CIR001','CIR019','CIR001'
'I10',Hypertension,'XXX000','END001',' '
"""
GEMINI = "diagnosis_code,ccsr_default,ccsr_1\nA419,DIG001,DIG001\n"
GROUPS = "select * from ({{ casemix.ccsr(source('raw', 'codes')) }}) as grouped"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def only_macros(new_consumer, warehouse, codes):
    consumer = new_consumer(warehouse, {"codes": codes.assign(encounter_id=codes["code_system"] + codes["code"])})
    project = {"name": "consumer", "profile": "consumer", "models": {"+materialized": "table"}}
    consumer.write("dbt_project.yml", project)
    consumer.write("models/groups.sql", GROUPS)
    return consumer


def test_a_project_of_macros_alone_groups_as_the_imported_files_do(new_consumer, warehouse, tmp_path):
    expected = {"icd10cmI50.9": "CIR001", "icd10cmI10": "END001", "icd10cmA41.9": "INF002"}
    expected |= {"icd10caA41.9": "DIG001", "icd10caI50.9": "CIR019"}
    codes = pd.DataFrame([(key[:7], key[7:]) for key in expected], columns=["code_system", "code"])
    consumer = only_macros(new_consumer, warehouse, codes)
    with zipfile.ZipFile(tmp_path / "DXCCSR.zip", "w") as archive:
        archive.writestr("guide.pdf", "")
        archive.writestr("v1/DXCCSR_v1.CSV", AHRQ)
    import_ccsr(write(tmp_path / "gemini.csv", GEMINI), consumer.folder / "seeds/casemix")
    status, output = consumer.casemix("import", "ccsr", tmp_path / "DXCCSR.zip")
    assert (status, "3 icd10cm codes" in output, "2 codes changed group" in output) == (0, True, True), output
    consumer.build("--select", "+groups", "--warn-error")
    assert consumer.read("groups", "encounter_id")["diagnosis_group"].to_dict() == expected


def test_changes_are_counted_from_the_last_import(tmp_path):
    first = import_ccsr(write(tmp_path / "a.csv", AHRQ), tmp_path)
    resaved = "\ufeff" + AHRQ.replace("\n'", "\n").replace("\n", "\r\n")
    again = import_ccsr(write(tmp_path / "b.csv", resaved), tmp_path)
    other = import_ccsr(
        write(tmp_path / "c.csv", AHRQ.replace("'I10'", "'I999Z'").replace("CIR001", "CIR019")), tmp_path
    )
    assert (first.changed, again.changed, other.changed) == (2, 0, 2)
    assert [code for _, code, _ in SEED.read(tmp_path)] == ["A419", "I509", "I999Z"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "code,group\nA419,INF002\n", "not a CCSR release"),
        ("a.csv", GEMINI + "A419,INF002,INF002\n", "2 rows do not give one ICD-10 code one category"),
        ("a.csv", GEMINI + "I509,,\n", "1 rows"),
        ("a.csv", GEMINI + "I509,CIR0", "line 3 has 2 fields"),
        ("a.csv", GEMINI.splitlines()[0], "no codes"),
        ("a.zip", GEMINI, "not a zip file"),
    ],
)
def test_a_wrong_file_is_refused_and_the_seed_kept(tmp_path, name, text, message):
    SEED.write(tmp_path, earlier := [("icd10ca", "I10", "CIR007")])
    with pytest.raises(CasemixError, match=message):
        import_ccsr(write(tmp_path / name, text), tmp_path)
    assert SEED.read(tmp_path) == earlier


@needs_shared_data
def test_groups_equal_the_real_files_on_every_code(new_consumer):
    files = {"icd10cm": "ahrq_v2022_1.csv.gz", "icd10ca": "ICD10_to_CCSR_Canadian.csv"}
    tables = [
        pd.read_csv(SHARED_DATA / "ccsr" / name, dtype=str)
        .iloc[:, :3]
        .set_axis(["code", "ip", "first"], axis=1)
        .assign(code_system=system)
        for system, name in files.items()
    ]
    codes = pd.concat(tables, ignore_index=True)
    expected = codes["ip"].mask(codes["ip"] == "XXX000", codes["first"]).set_axis(codes["code_system"] + codes["code"])
    consumer = only_macros(new_consumer, "duckdb", codes)
    before = consumer.build("--select", "+groups").read("groups", "encounter_id")["diagnosis_group"]
    imports = [import_ccsr(SHARED_DATA / "ccsr" / name, consumer.folder / "seeds/casemix") for name in files.values()]
    consumer.build("--select", "+groups", casemix_imported_ccsr="{{ ref('consumer', 'casemix_imported_ccsr') }}")
    after = consumer.read("groups", "encounter_id")["diagnosis_group"]
    assert after.to_dict() == expected.to_dict()
    assert sum(done.changed for done in imports) == (before != after).sum()
