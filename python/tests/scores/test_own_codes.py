"""The user's own code sets and additions, and the evidence behind every score."""

import numpy as np
import pandas as pd
import pytest

from casemix.errors import CasemixError
from support.consumer import REPOSITORY, table

pytestmark = pytest.mark.slow_on_postgres

CODE_SETS = table("""
    code_set,code_system,prefix,category,weight,combine
    charlson,icd10cm,C4A,cancer,,
    diagnosis_group,icd10cm,J18.9,INF002,,
    frailty,icd10,R29.6,falls,2.5,
    frailty,icd10,W19,falls,3.2,
    frailty,icd10,F0,dementia,7.1,
    frailty,icd10,Z00,fit,-1,
    riskiest,cpt,44140,,1.5,max
    riskiest,cpt,48150,,4,max
""")
DIAGNOSES = table("""
    encounter_id,code,is_principal
    local,J18.9,true
    local,C4A.9,false
    frail,A41.9,true
    frail,R29.6,false
    frail,W19.XXXA,false
    frail,F03.90,false
    frail,Z00.00,false
""")
PROCEDURES = table("encounter_id,code,code_system\nfrail,44140,cpt\nfrail,48150,cpt\ngarbled,4815?,cpt")
SCORES = [
    "charlson_index",
    "charlson_quan",
    "charlson_deyo",
    "elixhauser_van_walraven",
    "elixhauser_swiss",
    "elixhauser_count",
]


def random_stays(stays=300):
    """Codes that all score, on stays of few patients, so that hierarchies and lookbacks abound."""
    rng = np.random.default_rng(3)
    prefixes = pd.read_csv(REPOSITORY / "seeds/comorbidity/casemix_comorbidity_codes.csv", dtype=str)
    ids = pd.Series(range(stays)).astype(str)
    admitted_at = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 900, stays), "D")
    encounters = pd.DataFrame(
        {"encounter_id": ids, "patient_id": rng.choice(ids[:60], stays), "admitted_at": admitted_at}
    )
    codes = prefixes.sample(6 * stays, replace=True, random_state=rng).rename(columns={"prefix": "code"})
    return encounters, codes[["code", "code_system"]].assign(
        encounter_id=rng.choice(ids, len(codes)), is_principal="false"
    )


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    encounters, diagnoses = random_stays()
    tables = {
        "encounters": pd.concat([table("encounter_id\nlocal\nfrail\nuncoded\ngarbled"), encounters]),
        "diagnoses": pd.concat([DIAGNOSES.assign(code_system="icd10cm"), diagnoses]),
        "procedures": PROCEDURES,
        "code_sets": CODE_SETS,
    }
    consumer = new_consumer(warehouse, tables, casemix_lookback_days=365)
    return consumer.build(
        "--select", "+casemix__score_evidence", "+casemix__encounter_scores", "casemix__code_set_scores"
    )


@pytest.fixture(scope="module")
def evidence(consumer):
    return consumer.read("casemix__score_evidence")


def test_weights_are_summed_by_category_or_maximised(consumer):
    scores = consumer.read("casemix__code_set_scores", "encounter_id").loc[["frail", "local", "uncoded", "garbled"]]
    np.testing.assert_allclose(scores["frailty"].astype(float), [3.2 + 7.1 - 1, 0, np.nan, np.nan])
    np.testing.assert_allclose(scores["riskiest"].astype(float), [4, 0, 0, np.nan])


def test_additions_score_and_stay_labelled_as_local(consumer, evidence):
    scores = consumer.read("casemix__encounter_scores", "encounter_id").loc["local"]
    assert (scores["charlson_index"], scores["diagnosis_group"]) == (2, "INF002")
    sources = (
        evidence.query("score in ('charlson_index', 'diagnosis_group')").groupby("encounter_id")["source"].agg(set)
    )
    assert sources["local"] == {"local"}
    assert sources["frail"] == {"quan_2005", "prefix"}


def test_the_evidence_adds_up_to_every_score(consumer, evidence):
    scores = consumer.read("casemix__encounter_scores", "encounter_id")[SCORES]
    scores = scores.join(consumer.read("casemix__code_set_scores", "encounter_id")).astype(float).fillna(0)
    totals = evidence.pivot_table("points", "encounter_id", "score", "sum").reindex_like(scores).fillna(0)
    np.testing.assert_allclose(totals, scores)
    assert (evidence["source_encounter_id"] != evidence["encounter_id"]).sum() > 100
    assert not evidence.duplicated(["encounter_id", "score", "part"]).any()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("charlson,icd10cm,C4A,tumour,", '"tumour" is not known'),
        ("pospom,icd10,J44,cpod,", '"cpod" is not known'),
        ("mine,icd11,C4A,,", '"icd11" is not known'),
        ("mine,icd10,I20-I25,,", "no readable prefix"),
        ("mine,icd10,C4A,,heavy", "no readable weight"),
        ("laps,icd10,C4A,,", "is taken"),
        ("charlson_quan,icd10,C4A,,", "is taken"),
        ("elixhauser_obesity,icd10,E66,,", "is taken"),
    ],
)
def test_a_row_that_could_not_work_is_refused(new_consumer, row, message):
    tables = {
        "encounters": table("encounter_id\na"),
        "code_sets": table(f"code_set,code_system,prefix,category,weight\n{row}"),
    }
    with pytest.raises(CasemixError, match=message):
        new_consumer("duckdb", tables).build("--select", "+int_casemix__inputs")


def test_a_rows_own_rules_come_before_the_vars(new_consumer):
    """Every stay has each code: as principal, as a complication, or as a plain comorbidity."""
    code_sets = table("""
        code_set,code_system,prefix,weight,count_principal,count_complications
        mine,icd10,A00,1,,
        mine,icd10,B00,10,yes,no
        mine,icd10,C00,100,no,yes
    """)
    stays = table("encounter_id,is_principal,present_on_admission\nprincipal,true,Y\narose,false,N\nplain,false,Y")
    diagnoses = stays.merge(code_sets[["code_system", "prefix"]], how="cross").rename(columns={"prefix": "code"})
    tables = {"encounters": stays[["encounter_id"]], "diagnoses": diagnoses, "code_sets": code_sets}
    consumer = new_consumer("duckdb", tables)
    for counts, expected in {False: [100, 111, 10], True: [101, 111, 11]}.items():
        variables = {"casemix_count_principal": counts, "casemix_count_complications": counts}
        consumer.build("--select", "+casemix__code_set_scores", "--indirect-selection", "empty", **variables)
        assert consumer.read("casemix__code_set_scores", "encounter_id")["mine"].tolist() == expected


def test_a_hierarchy_that_could_not_work_is_refused(new_consumer):
    consumer = new_consumer("duckdb", {"encounters": table("encounter_id\na"), "code_sets": CODE_SETS})
    consumer.dbt("seed", "--select", "+int_casemix__inputs")
    for pairs in (["a,misspelt"], ["a,a"], ["a,b", "b,a"], ["a,b", "a,c", "b,", "c,"], ["a,b", "b,c", "c,d", "d,"]):
        rows = table("\n".join(["category,replaced_by", *pairs])).assign(code_set="mine", code_system="icd10")
        consumer.warehouse.load("code_sets", rows.assign(prefix="A00"))
        with pytest.raises(CasemixError, match=r"the replaced_by of .* cannot be used"):
            consumer.dbt("run", "--select", "int_casemix__inputs")
