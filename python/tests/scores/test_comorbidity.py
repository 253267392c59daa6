"""Small stays with known scores, from faults that similar tools have had."""

import pandas as pd
import pytest

from support.consumer import SCORES, table

VW = "elixhauser_van_walraven"

# Each stay's secondary diagnoses, as code[/system[/present_on_admission]], and what they must give.
CASES = {
    "zero scorer": (["J06.9"], {"charlson_index": 0, VW: 0, "elixhauser_count": 0}),
    "null code": ([None, "I50.9"], {"charlson_index": 1}),
    "one condition twice": (["I21.4", "I25.2", "I21.4"], {"charlson_index": 1}),
    "two conditions in one code": (["I42.6"], {VW: 7, "heart_failure": 1, "alcohol_abuse": 1, "elixhauser_count": 2}),
    "negative": (["E66.9"], {VW: -4, "elixhauser_swiss": -6}),
    "hierarchy": (
        ["C50.9", "C78.0", "E11.9", "E11.22"],
        {"charlson_index": 8, "solid_tumour": 0, "elixhauser_count": 2},
    ),
    "weights": (["B20"], {"charlson_index": 6, "charlson_quan": 4}),
    "short prefix": (["Z95.0"], {"charlson_index": 0}),
    "long prefix": (["Z95.820"], {"charlson_index": 1}),
    "new code in a range": (["C4A.9"], {"charlson_index": 0}),
    "leading zero": (["042/icd9cm"], {"charlson_index": 6}),
    "zero before a cancer code": (["01672/icd9cm"], {"charlson_index": 0}),
    "zero lost before the dot": (["42.0/icd9cm"], {"charlson_index": None}),
    "padding": (["4280 /icd9cm"], {"charlson_index": 1}),
    "dot": (["428.0/ICD-9-CM"], {"charlson_index": 1}),
    "case": ([" i50.9"], {"charlson_index": 1}),
    "ICD-9 V code": (["V42.0/icd9cm"], {"charlson_index": 2}),
    "ICD-10 V code": (["V42.0"], {"charlson_index": 0}),
    "mixed systems": (["428.0/icd9cm", "I50.9", "N18.4"], {VW: 12}),
    "complication": (["I50.9/icd10cm/N"], {"charlson_index": 0}),
    "blank POA": (["I69.351/icd10cm/"], {"charlson_index": 1}),
    "exempt from POA": (["I69.351/icd10cm/1"], {"charlson_index": 1}),
    "unreadable POA": (["I50.9/icd10cm/maybe"], {"charlson_index": None, VW: None}),
    "wrong system": (["4280", "I50.9"], {"charlson_index": None, "heart_failure": None}),
    "only a principal diagnosis": ([], {"charlson_index": 0}),
    "Quan but not Deyo": (["425.4/icd9cm"], {"charlson_index": 1, "charlson_deyo": 0}),
    "Deyo but not Quan": (["785.4/icd9cm"], {"charlson_index": 0, "charlson_deyo": 1}),
    "Deyo in ICD-10": (["I50.9"], {"charlson_deyo": 1}),
    "dagger and asterisk": (["G20†F02.3*"], {"charlson_index": 1}),
    "marked as in the NHS": (["G20X-D/icd10", "F023-A/icd10"], {"charlson_index": 1}),
    "joined by a plus": (["I10+I50.9"], {"charlson_index": 1, "elixhauser_count": 2}),
    "several in a cell": (["I509 ,N183"], {"charlson_index": 3}),
    "a list saved as text": (["['i50.9', 'N18.3']", "J44.9;\nE11.9;"], {"charlson_index": 5}),
    "several in ICD-9": (["428.0 585.3|0000/icd9cm"], {"charlson_index": 3}),
    "one of several is wrong": (["I50.9,5853"], {"charlson_index": None}),
    "too many in a cell": ([",".join(["I50.9"] * 101)], {"charlson_index": None}),
    "decimal comma": (["250,40/icd9cm"], {"charlson_index": None}),
    "range": (["C00-C97"], {"charlson_index": None}),
    "short range": (["I20-25"], {"charlson_index": None}),
    "spaced range": (["C00 \u2013 C97"], {"charlson_index": None}),
    "dot of the other system": (["E11.9/icd9cm"], {"charlson_index": None}),
    "marks at the end": (["I50.-", "F02.3*", "4168-/icd9cm", "'042/icd9cm"], {"charlson_index": 9}),
    "fillers": (["-", "-------", "0000", "00000/icd9cm", "99999", "999", "XXXX", "-9", "I50.9"], {"charlson_index": 1}),
    "again with no system": (["I50.9", "i509/NA"], {"charlson_index": 1}),
    "only with no system": (["I50.9/NA"], {"charlson_index": None}),
    "too short to decide": (["E11", "250/icd9cm"], {"charlson_index": 0}),
    "POA unknown": (["I50.9/icd10cm/U", "N18.3/icd10cm/Unknown"], {"charlson_index": 0}),
    "POA undetermined": (["I50.9/icd10cm/W"], {"charlson_index": 1}),
    "exempt as in Medicare": (["I25.2/icd10cm/0"], {"charlson_index": 1}),
}
AGE_POINTS = {49: 0, 50: 1, 59.9: 1, 60: 2, 79: 3, 80: 4}

HISTORY = table("""
    encounter_id,patient_id,admitted_at,discharged_at
    earlier,p,2024-01-01,2024-01-05
    index,p,2024-07-23,2024-07-25
    overlapping,p,2024-07-20,2024-07-26
    still open,p,2024-07-10,
    later,p,2024-07-28,2024-07-30
    uncoded,p,2024-08-10,2024-08-11
    stranger,q,2024-07-01,2024-07-02
""")
HISTORY_DIAGNOSES = table("""
    encounter_id,code,is_principal,present_on_admission
    earlier,I50.9,true,Y
    earlier,F03.90,false,N
    index,J18.9,true,Y
    overlapping,B20,false,Y
    still open,K72.10,false,Y
    later,C78.0,false,Y
    stranger,N18.4,false,Y
""").assign(code_system="icd10cm")


def diagnosis(stay, spelling):
    code, system, present = [*spelling.split("/"), None, None][:3] if spelling else (None, None, None)
    return stay, code, system or "icd10cm", "false", present


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    rows = [diagnosis(stay, spelling) for stay, (spellings, _) in CASES.items() for spelling in spellings]
    rows += [(stay, "I63.9", "icd10cm", "true", "Y") for stay in CASES]
    rows += [
        ("principal pair", "I63.9†F02.3*", "icd10", "true", "Y"),
        ("again with no system", "I50.9", None, "false", "Y"),
    ]
    diagnoses = pd.DataFrame(
        rows, columns=["encounter_id", "code", "code_system", "is_principal", "present_on_admission"]
    )
    encounters = [
        pd.DataFrame({"encounter_id": [*CASES, "no diagnoses", "principal pair"]}),
        pd.DataFrame({"encounter_id": [f"aged {age}" for age in AGE_POINTS], "age_years": list(AGE_POINTS)}),
        table("encounter_id,birth_date,admitted_at\nDecember,1974-12-31,2024-01-01\nbirthday,1974-01-01,2024-01-01"),
        HISTORY,
    ]
    tables = {"encounters": pd.concat(encounters), "diagnoses": pd.concat([diagnoses, HISTORY_DIAGNOSES])}
    return new_consumer(warehouse, tables, casemix_max_unreadable_share=1)


@pytest.fixture(scope="module")
def scores(consumer):
    consumer.build(*SCORES)
    parts = [consumer.read(name, "encounter_id") for name in ("casemix__elixhauser", "casemix__encounter_scores")]
    return parts[0].combine_first(parts[1]).astype(object).where(pd.notna, None)


@pytest.mark.parametrize("stay", CASES)
def test_case(scores, stay):
    expected = CASES[stay][1]
    assert scores.loc[stay, list(expected)].to_dict() == expected


def test_a_stay_without_diagnoses_is_unknown_and_without_labs_so_is_laps(scores):
    assert scores.loc["no diagnoses", ["charlson_index", VW, "diagnosis_group"]].isna().all()
    assert scores[["laps", "pimr"]].isna().all(axis=None)


def test_the_first_of_a_principal_pair_gives_the_group_and_the_second_is_a_comorbidity(scores):
    assert scores.loc["principal pair", ["diagnosis_group", "charlson_index"]].tolist() == ["CIR020", 1]


def test_age_points(scores):
    assert {age: scores.loc[f"aged {age}", "charlson_age_points"] for age in AGE_POINTS} == AGE_POINTS
    assert scores.loc[["December", "birthday"], "charlson_age_points"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"casemix_lookback_days": 199}, {"index": 0, "later": 6 + 6, "earlier": 0}),
        ({"casemix_count_principal": True}, {"index": 0, "earlier": 1, "only a principal diagnosis": 1}),
        ({"casemix_count_complications": True}, {"earlier": 1, "complication": 1}),
        ({"casemix_lookback_days": 200}, {"index": 2, "earlier": 0, "uncoded": None, "stranger": 2}),
    ],
)
def test_which_diagnoses_count(consumer, scores, variables, expected):
    consumer.build("--select", "int_casemix__indices", "casemix__charlson", "casemix__score_evidence", **variables)
    charlson = consumer.read("casemix__charlson", "encounter_id")["charlson_index"].astype(object).where(pd.notna, None)
    assert charlson[list(expected)].to_dict() == expected

    evidence = consumer.query("select * from casemix__score_evidence where score = 'charlson_index'")
    totals = evidence.groupby("encounter_id")["points"].sum()
    assert totals.to_dict() == charlson[charlson.notna() & (charlson != 0)].to_dict()
    assert set(evidence.query("encounter_id == 'index'")["source_encounter_id"]) <= {"earlier"}
