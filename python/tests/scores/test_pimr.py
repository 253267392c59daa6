import re

import pandas as pd
import pytest

from support.consumer import REPOSITORY, SHARED_DATA, table

PAPER = SHARED_DATA.parent / "papers" / "van-walraven-2011-pimr.txt"
SEED = pd.read_csv(REPOSITORY / "seeds/procedures/casemix_pimr_points.csv")

STAYS = table("""
    encounter_id,admission_type,pimr
    no procedure,emergent,0
    not in the table,emergent,0
    not in CCI,emergent,
    elective hip,elective,-4
    emergent hip,emergent,2
    unknown urgency,,
    always emergent,elective,11
    always emergent with unknown urgency,,11
    same rubric twice,emergent,5
    no cap,emergent,26
    principal's day,emergent,7
    first day,emergent,11
    no dates,emergent,16
    one undated,emergent,11
    scan first,emergent,5
    two in a cell,emergent,16
    range,emergent,
""")
PROCEDURES = table("""
    encounter_id,code,code_system,performed_at,is_principal
    not in the table,1.ZZ.35.HA-M0,cci,2024-01-01,true
    not in CCI,0BH17EZ,icd10pcs,2024-01-01,true
    elective hip,1.VA.53.LA-PN,cci,2024-01-01,true
    emergent hip,1VA53LAPN,cci,2024-01-01,true
    unknown urgency,1VA53,cci,2024-01-01,true
    always emergent,1HZ30JN,cci,2024-01-01,true
    always emergent with unknown urgency,1HZ30JN,cci,2024-01-01,true
    same rubric twice,1GZ31CAND,cci,2024-01-01,true
    same rubric twice,1GZ31CBND,cci,2024-01-01,false
    no cap,1HZ30,cci,2024-01-01,true
    no cap,1HP87,cci,2024-01-01,false
    no cap,1GZ31,cci,2024-01-01,false
    principal's day,1HZ30,cci,2024-01-01 23:00:00,false
    principal's day,1GZ31,cci,2024-01-02 20:00:00,true
    principal's day,1OT52,cci,2024-01-02 01:00:00,false
    first day,1HZ30,cci,2024-01-01,false
    first day,1GZ31,cci,2024-01-02,false
    one undated,1HZ30,cci,,false
    one undated,3GY10,cci,2024-01-01,false
    scan first,3GY10,cci,2024-01-01,false
    scan first,1GZ31,cci,2024-01-03,false
    two in a cell,1.HZ.30.JN+1GZ31CAND,cci,2024-01-01,true
    range,1GZ31-1GZ38,cci,2024-01-01,true
    no dates,1HZ30,cci,,false
    no dates,1GZ31,cci,,false
""")


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    one_each = SEED.assign(
        encounter_id="row " + SEED.index.astype(str), admission_type=SEED["urgency"], code=SEED["prefix"]
    )
    tables = {
        "encounters": pd.concat([STAYS, one_each[["encounter_id", "admission_type"]]]),
        "procedures": pd.concat([PROCEDURES, one_each[["encounter_id", "code", "code_system"]]]),
    }
    return new_consumer(warehouse, tables).build("--select", "+casemix__score_evidence")


@pytest.fixture(scope="module")
def pimr(consumer):
    return consumer.read("casemix__pimr", "encounter_id")["pimr"].astype(float)


def test_index_day_and_urgency_rules(pimr):
    expected = STAYS.set_index("encounter_id")["pimr"].astype(float)
    pd.testing.assert_series_equal(pimr[expected.index], expected, check_index_type=False)


@pytest.mark.skipif(not PAPER.exists(), reason=f"the paper is not at {PAPER}")
def test_every_row_of_table_3(pimr):
    printed = re.findall(r"\t-?[\d.]+\t[\d.]+\t[\d.]+ - [\d.]+\t(-?\d+)$", PAPER.read_text(), re.MULTILINE)
    rows = SEED.drop_duplicates(["description", "urgency"]).index
    assert len(printed) == 56
    assert pimr["row " + rows.astype(str)].tolist() == list(map(int, printed))


def test_evidence_adds_up(consumer, pimr):
    evidence = consumer.query("select * from casemix__score_evidence where score = 'pimr'")
    assert evidence.groupby("encounter_id")["points"].sum().to_dict() == pimr[pimr.fillna(0) != 0].to_dict()
