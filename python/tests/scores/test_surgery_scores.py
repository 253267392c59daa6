import pandas as pd
import pytest

from support.consumer import table

START, END, DURING = "2024-01-02 08:00:00", "2024-01-02 11:00:00", "2024-01-02 09:00:00"
BEST = {"heart_rate": 50, "systolic": 120, "diastolic": 80, "measured_at": DURING}

BLOOD_LOSS = {0: 3, 100: 3, 100.5: 2, 101: 2, 600: 2, 601: 1, 1000: 1, 1001: 0}
MEAN_PRESSURE = {39: 0, 40: 1, 54: 1, 54.9: 1, 55: 2, 69: 2, 70: 3}
HEART_RATE = {40: 4, 55: 4, 56: 3, 65: 3, 66: 2, 75: 2, 76: 1, 85: 1, 86: 0}

# Each operation's blood loss, its readings as changes to the best, and its score.
APGAR = {
    **{f"blood loss {ml}": (ml, [{}], 7 + points) for ml, points in BLOOD_LOSS.items()},
    **{f"pressure {p}": (0, [{"systolic": p + 20, "diastolic": p - 10}], 7 + n) for p, n in MEAN_PRESSURE.items()},
    **{f"heart rate {rate}": (0, [{"heart_rate": rate}], 6 + points) for rate, points in HEART_RATE.items()},
    "heart rate of 39": (0, [{"heart_rate": 39}, {"heart_rate": 90}], 6),
    "systolic of 39": (0, [{}, {"systolic": 39, "diastolic": 20}], 10),
    "diastolic of 27": (0, [{}, {"systolic": 60, "diastolic": 27}], 10),
    "pressures 11 apart": (0, [{}, {"systolic": 50, "diastolic": 39}], 10),
    "pressures on every limit": (0, [{}, {"systolic": 40, "diastolic": 28}], 7),
    "before the operation": (0, [{}, {"systolic": 50, "diastolic": 30, "measured_at": "2024-01-02 07:59:00"}], 10),
    "after the operation": (0, [{}, {"systolic": 50, "diastolic": 30, "measured_at": "2024-01-02 11:01:00"}], 10),
    "at the end of the operation": (0, [{}, {"systolic": 50, "diastolic": 30, "measured_at": END}], 7),
    "separate readings": (0, [{"heart_rate": None}, {"systolic": None, "diastolic": None}], 10),
    "no blood loss": (None, [{}], None),
    "no readings": (0, [], None),
    "only artefacts": (0, [{"heart_rate": 20}], None),
    "unreadable time": (0, [{}, {"measured_at": "soon"}], None),
}

STAYS = table("encounter_id,age_years\ntwo operations,70\nyoung,20\nold,96\nuncoded,21\ncancer,20\nulcer,20")
SURGERIES = table("""
    surgery_id,encounter_id,started_at,ended_at,asa_class,is_emergency,s_mpm,pospom
    colectomy,two operations,2024-01-02 08:00:00,2024-01-02 11:00:00,3,false,6,31
    same-day return,two operations,2024-01-02 20:00:00,2024-01-02 21:00:00,IV,true,7,27
    hysterectomy,young,2024-01-02 08:00:00,2024-01-02 11:00:00,1,false,0,6
    no ASA class,old,2024-01-02 08:00:00,2024-01-02 11:00:00,,false,,31
    no procedure,uncoded,2024-01-02 08:00:00,2024-01-02 11:00:00,2,false,,
    with a transfusion,ulcer,2024-01-02 08:00:00,2024-01-02 11:00:00,1,false,0,6
    for a cancer,cancer,2024-01-02 08:00:00,2024-01-02 11:00:00,1,false,0,10
""")
PROCEDURES = table("""
    encounter_id,code,code_system,performed_at
    two operations,44140,cpt,2024-01-02 08:30:00
    two operations,49002,cpt,2024-01-02 20:30:00
    young,0UT90ZZ,icd10pcs,
    old,1.OA.87.LA,cci,2024-01-02
    uncoded,1.NM.87.LA,cci,2024-01-09
    ulcer,0UT90ZZ,icd10pcs,
    ulcer,30233N1,icd10pcs,
    cancer,0UT90ZZ,icd10pcs,
""")
DIAGNOSES = table("""
    encounter_id,code,is_principal
    two operations,I50.9,false
    two operations,I42.0,false
    two operations,E11.9,false
    young,D25.9,true
    old,K76.89,true
    uncoded,K35.80,true
    ulcer,K25.9,true
    cancer,C54.1,true
""").assign(code_system="icd10cm")


@pytest.fixture(scope="module")
def scores(new_consumer, warehouse):
    blood_loss = [ml for ml, _, _ in APGAR.values()]
    monitored = pd.DataFrame(
        {"surgery_id": list(APGAR), "blood_loss_ml": blood_loss, "started_at": START, "ended_at": END}
    )
    tables = {
        "encounters": pd.concat([STAYS, table("encounter_id\nmonitored")]),
        "surgeries": pd.concat([SURGERIES, monitored.assign(encounter_id="monitored")]),
        "vitals": pd.DataFrame(
            [BEST | change | {"surgery_id": name} for name, case in APGAR.items() for change in case[1]]
        ),
        "procedures": PROCEDURES,
        "diagnoses": DIAGNOSES,
    }
    consumer = new_consumer(warehouse, tables).build("--select", "+casemix__surgery_scores")
    return consumer.read("casemix__surgery_scores", "surgery_id").astype(object).where(pd.notna, None)


@pytest.mark.parametrize("operation", APGAR)
def test_surgical_apgar(scores, operation):
    assert scores.loc[operation, "surgical_apgar"] == APGAR[operation][2]


@pytest.mark.parametrize("score", ["s_mpm", "pospom"])
def test_scores_from_the_procedures_of_each_operation(scores, score):
    expected = [None if pd.isna(points) else int(points) for points in SURGERIES[score]]
    assert scores.loc[SURGERIES["surgery_id"], score].tolist() == expected


def test_of_principal_diagnoses_only_a_cancer_counts_in_the_perioperative_charlson(scores):
    assert scores.loc[["for a cancer", "with a transfusion"], "charlson_deyo"].tolist() == [2, 0]
