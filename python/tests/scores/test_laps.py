import pandas as pd
import pytest

from support.consumer import SCORES, table

ADMITTED, BEFORE = "2024-03-10 12:00:00", "2024-03-10 10:00:00"

THOUSANDS = [
    *["K/mcL", "K/cumm", "10³/µL", "x10⁹/L", "\xd710^9/L", "x10(9)/L", "10**3/MM3", "X10E3/UL", "Thousand/uL", "G/L"],
    *["10*3{cells}/uL", "x 10^3 cells per microliter", "thou/cu mm", "1000/mm³", "109/L", "E9/L", "/nL", "TH/CMM"],
]

# Each stay's results, as test|value|unit[|collected_at], and its LAPS.
CASES = {
    "no results": ([], 0),
    "albumin in g/dL": (["albumin|4.0|g/dL"], 0),
    "albumin in g/L": (["albumin|40|g/L"], 0),
    "albumin without a unit": (["albumin|4.0|"], None),
    "bilirubin on a cut point": (["bilirubin|2.0|mg/dL"], 10),
    "creatinine on a cut point": (["creatinine|4.0|mg/dL"], 5),
    "unit in capitals": (["arterial_pco2|40|MM HG"], 0),
    "micro sign": (["creatinine|200|µmol/l"], 7),
    "kilopascals": (["arterial_pco2|8|kPa"], 9),
    "unknown unit": (["creatinine|12|mg/L"], None),
    "unit alias": (["creatinine|2.5|conventional"], 7),
    "percent without a unit": (["hematocrit|42|"], 0),
    "fraction without a unit": (["hematocrit|0.35|"], 5),
    "censored low": (["sodium|<120|mmol/L"], 10),
    "censored on a cut point": (["sodium|<129|mmol/L"], 10),
    "censored high": (["glucose|> 500|mg/dL"], 3),
    "censored across bands": (["sodium|<140|mmol/L"], None),
    "not a number": (["sodium|NaN|mmol/L"], 0),
    "impossible": (["sodium|9999|mmol/L"], None),
    "words": (["sodium|see note|mmol/L"], None),
    "haemolysed": (["sodium|Haemolysed|mmol/L", "glucose|cancelled|"], 0),
    "worst is not highest": (["creatinine|200|umol/L", "creatinine|400|umol/L"], 7),
    "whole urea molecule": (["urea|42.8|mg/dL"], 12),
    "US ratio on its cut point": (["bun|15|mg/dL", "creatinine|0.6|mg/dL"], 6),
    "US ratio under its cut point": (["bun|14.9|mg/dL", "creatinine|0.6|mg/dL"], 0),
    "SI ratio on its cut point": (["urea|6.1|mmol/L", "creatinine|61|umol/L"], 6),
    "ratio left open by censoring": (["bun|4|mg/dL", "creatinine|<0.2|mg/dL"], None),
    "ratio settled despite censoring": (["bun|10|mg/dL", "creatinine|<0.2|mg/dL"], 6),
    "LOINC": (["2951-2|125|mmol/L"], 10),
    "venous gas": (["venous_po2|38|mmHg", "2705-2|38|mmHg"], 0),
    "start of the window": (["sodium|125|mmol/L|2024-03-09 12:00:00"], 10),
    "end of the window": ([f"sodium|125|mmol/L|{ADMITTED}"], 10),
    "24 h 59 min before": (["sodium|125|mmol/L|2024-03-09 11:01:00"], 0),
    "after admission": (["sodium|125|mmol/L|2024-03-10 12:00:01"], 0),
    "bad value outside the window": (["sodium|9999|mmol/L|2024-03-12 12:00:00"], 0),
    "no time": (["sodium|125|mmol/L|"], None),
    "placeholder time": (["sodium|125|mmol/L|1900-01-01 00:00:00"], None),
    **{f"white count in {unit}": ([f"wbc|15|{unit}"], 15) for unit in THOUSANDS},
    **{f"white count in {unit}": ([f"wbc|15000|{unit}"], 15) for unit in ["cells/mcL", "#/cumm", "per mm3", "10^6/L"]},
    **{
        f"creatinine in {unit}": ([f"creatinine|2.5|{unit}"], 7)
        for unit in ["mg%", "mg/100 ml", "milligrams/deciliter"]
    },
    **{f"creatinine in {unit}": ([f"creatinine|200|{unit}"], 7) for unit in ["micromol/litre", "µM", "mcmol/L"]},
    "a red count's unit": (["wbc|15|10^12/L"], None),
    "pressure in UCUM": (["arterial_pco2|60|mm[Hg]", "arterial_po2|40|Torr"], 22),
    "zero glucose": (["glucose|0|mg/dL"], 0),
    "zeros beside a result": (["sodium|0|mmol/L", "sodium|125|mmol/L", "albumin|0.0|"], 10),
    "zero beside a normal white count": (["wbc|0|K/uL", "wbc|8|K/uL"], 0),
    "zero for every test": (["wbc|0|K/uL", "glucose|0|mg/dL"], 0),
    "no white cells": (["wbc|0|K/uL", "sodium|140|mmol/L"], 29),
    "white count of 999": (["wbc|999|K/uL"], None),
    "dash": (["sodium|--|mmol/L"], 0),
    "censored under the highest urea": (["bun|30|mg/dL", "bun|<5|mg/dL", "creatinine|1.0|mg/dL"], 19),
    "censored over the lowest creatinine": (["bun|10|mg/dL", "creatinine|0.3|mg/dL", "creatinine|>20|mg/dL"], 11),
    "censored beside worse": (["sodium|<140|mmol/L", "sodium|125|mmol/L"], 10),
    "censored beside milder": (["sodium|<140|mmol/L", "sodium|133|mmol/L"], None),
    "censored urea that may be the highest": (["bun|2|mg/dL", "bun|<15|mg/dL", "creatinine|0.5|mg/dL"], None),
}
OTHER_STAYS = table(f"""
    encounter_id,patient_id,arrived_at,admitted_at,laps
    emergency labs,p,,{ADMITTED},10
    next stay,p,,2024-04-10 12:00:00,0
    long wait,q,2024-03-08 06:00:00,{ADMITTED},10
    date only,r,,2024-03-10,10
    no admission time,s,,,
""")
OTHER_RESULTS = table(f"""
    encounter_id,patient_id,test,value,unit,collected_at
    ,p,sodium,125,mmol/L,{BEFORE}
    long wait,q,sodium,125,mmol/L,2024-03-08 07:00:00
    date only,r,sodium,125,mmol/L,2024-03-10 23:59:00
    date only,r,wbc,1,K/uL,2024-03-11 00:00:00
""")


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    rows = [[stay, *result.split("|"), BEFORE][:5] for stay, (results, _) in CASES.items() for result in results]
    labs = pd.DataFrame(rows, columns=["encounter_id", "test", "value", "unit", "collected_at"])
    encounters = pd.DataFrame({"encounter_id": list(CASES), "admitted_at": ADMITTED})
    tables = {"encounters": pd.concat([encounters, OTHER_STAYS]), "labs": pd.concat([labs, OTHER_RESULTS])}
    variables = {"casemix_max_unreadable_share": 1, "casemix_unit_aliases": {"Conventional": "mg/dL"}}
    return new_consumer(warehouse, tables, **variables).build(*SCORES)


def read_laps(consumer):
    return consumer.read("casemix__laps", "encounter_id")["laps"].astype(object).where(pd.notna, None)


@pytest.fixture(scope="module")
def laps(consumer):
    return read_laps(consumer)


@pytest.mark.parametrize("stay", CASES)
def test_case(laps, stay):
    assert laps[stay] == CASES[stay][1]


def test_windows_of_other_shapes(laps):
    expected = {stay.encounter_id: None if pd.isna(stay.laps) else int(stay.laps) for stay in OTHER_STAYS.itertuples()}
    assert laps[list(expected)].to_dict() == expected


def test_evidence_adds_up_and_shows_the_result(consumer, laps):
    evidence = consumer.query("select * from casemix__score_evidence where score = 'laps'")
    totals = evidence.groupby("encounter_id")["points"].sum(min_count=1).reindex(laps.index, fill_value=0)
    assert totals.drop("no admission time").fillna(0).to_dict() == laps.drop("no admission time").fillna(0).to_dict()
    assert evidence.set_index("encounter_id").loc["worst is not highest", "result_value"] == 200


def test_vars_move_both_ends_of_the_window(consumer, laps):
    moved = {"casemix_lab_hours_before": 25, "casemix_lab_hours_after": 0.5, "casemix_lab_window_from_arrival": False}
    laps = read_laps(consumer.build("--select", "casemix__laps", **moved))
    assert laps[["24 h 59 min before", "after admission", "long wait"]].tolist() == [10, 10, 0]


def test_dates_stored_as_midnight_and_labs_that_never_came(new_consumer, warehouse):
    """Each stay's only result is a sodium of 118 at 09:00 on the day of admission, but at Yew, which sends none."""
    admissions = {
        "one day": ("Ash", ["2024-03-10 00:00"] * 3, 10),
        "timed": ("Ash", ["2024-03-11 12:00"] * 40, 10),
        "truly at midnight": ("Ash", ["2024-03-11 00:00"], 0),
        "all days": ("Elm", ["2024-03-11 00:00", "2024-04-11 00:00"], 10),
        "no labs": ("Yew", ["2024-03-11 12:00"] * 300, None),
    }
    stays = pd.DataFrame([(name, *case) for name, case in admissions.items()])
    stays = stays.set_axis(["kind", "facility_id", "admitted_at", "laps"], axis=1).explode("admitted_at")
    stays["encounter_id"] = [f"stay-{number:03}" for number in range(len(stays))]
    sent = stays.query("facility_id != 'Yew'")
    labs = sent[["encounter_id"]].assign(
        test="sodium", value="118", collected_at=sent["admitted_at"].str[:11] + "09:00"
    )
    consumer = new_consumer(warehouse, {"encounters": stays, "labs": labs})
    consumer.write("models/by_macro.sql", "{{ casemix.laps(source('raw', 'labs'), source('raw', 'encounters')) }}")
    consumer.build("--select", "+casemix__laps", "by_macro")
    for name in ("casemix__laps", "by_macro"):
        assert consumer.rows(f"select laps from {name} order by encounter_id") == [
            [admissions[kind][2]] for kind in stays["kind"]
        ]


def test_typed_columns_and_bands_of_the_users_own(new_consumer, warehouse):
    """Values are 32-bit floats, and admission dates were loaded as timestamps."""
    days = pd.date_range("2024-01-01", periods=12)
    results = [
        ("arterial_ph", 7.35, "pH"),
        ("creatinine", 176.7, "umol/L"),
        ("troponin", 0.5, "ng/mL"),
        ("sodium", float("inf"), ""),
    ]
    labs = pd.DataFrame(results, columns=["test", "value", "unit"]).astype({"value": "float32"})
    tables = {
        "encounters": pd.DataFrame({"encounter_id": range(12), "admitted_at": days}),
        "labs": labs.assign(encounter_id=range(4), collected_at=days[:4] + pd.Timedelta(hours=9)),
        "point_bands": table(
            "measure,unit,lower_bound,upper_bound,points\ntroponin,ng/mL,0,0.2,0\ntroponin,ng/mL,0.2,1000,25"
        ),
    }
    consumer = new_consumer(warehouse, tables).build("--select", "+casemix__laps")
    assert read_laps(consumer)[["0", "1", "2", "3"]].tolist() == [0, 7, 25, None]
    assert consumer.read("casemix__laps")["troponin_points"].max() == 25
