"""The public macros in a project that has no encounters, and the properties that scores must have."""

import re

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casemix.errors import CasemixError
from support.consumer import REPOSITORY, table

CLAIMS = table("""
    Claim No,ICD,main
    a,I21.4,yes
    a,I50.9,no
    a,C78.0,no
    b,A41.9,yes
""")
RENAMES = "columns={'encounter_id': 'Claim No', 'code': 'icd', 'is_principal': 'main'}, code_system='icd10cm'"
MODELS = {
    "my_charlson": f"casemix.charlson(source('raw', 'claims'), {RENAMES})",
    "my_principal_charlson": f"casemix.charlson(source('raw', 'claims'), {RENAMES}, count_principal=true)",
    "my_elixhauser": f"casemix.elixhauser(source('raw', 'claims'), {RENAMES})",
    "my_comorbidities": f"casemix.comorbidities(source('raw', 'claims'), {RENAMES})",
    "my_groups": f"casemix.ccsr(source('raw', 'claims'), {RENAMES})",
    "my_laps": "casemix.laps(source('raw', 'results'), source('raw', 'stays'))",
    "my_pimr": "casemix.pimr(source('raw', 'interventions'), source('raw', 'stays'), code_system='cci')",
}
TABLES = {
    "claims": CLAIMS,
    "stays": table("encounter_id,admitted_at,admission_type\na,2024-01-02 10:00,emergent\nb,2024-01-02 10:00,elective"),
    "results": table("encounter_id,test,value,unit,collected_at\na,sodium,125,mmol/L,2024-01-02 09:00"),
    "interventions": table("encounter_id,code\nb,1.VA.53.LA"),
}


def macro_project(new_consumer, warehouse, tables, models):
    consumer = new_consumer(warehouse, tables)
    consumer.write("dbt_project.yml", {"name": "consumer", "profile": "consumer"})
    for name, call in models.items():
        consumer.write(f"models/{name}.sql", f"{{{{ {call} }}}}")
    return consumer


def test_each_score_is_one_call_and_no_model_of_ours_is_built(new_consumer, warehouse):
    consumer = macro_project(new_consumer, warehouse, TABLES, MODELS)
    results = consumer.dbt("build", "--warn-error")
    assert {result.node.name for result in results if result.node.resource_type == "model"} == set(MODELS)

    def column(model, name):
        return consumer.read(model, "encounter_id")[name].tolist()

    assert column("my_charlson", "charlson_index") == [7, 0]
    assert column("my_principal_charlson", "charlson_index") == [8, 0]
    assert column("my_elixhauser", "elixhauser_van_walraven") == [19, 0]
    both = ["charlson_index", "elixhauser_van_walraven", "charlson_metastatic_cancer", "elixhauser_heart_failure"]
    assert consumer.read("my_comorbidities", "encounter_id").loc["a", both].tolist() == [7, 19, 1, 1]
    assert column("my_groups", "diagnosis_group") == ["CIR009", "INF002"]
    assert column("my_laps", "laps") == [10, 0]
    assert column("my_pimr", "pimr") == [0, -4]


def test_what_would_have_to_be_guessed_is_refused(new_consumer):
    tables = {
        "codes": table("encounter_id,code\na,I50.9"),
        "numbers": pd.DataFrame({"encounter_id": ["a"], "code": [42]}),
    }
    models = {
        "no_system": "casemix.charlson(source('raw', 'codes'), count_principal=true)",
        "no_principal": "casemix.charlson(source('raw', 'codes'), code_system='icd10cm')",
        "numeric_codes": "casemix.charlson(source('raw', 'numbers'), code_system='icd9cm', count_principal=true)",
    }
    with pytest.raises(CasemixError) as refusal:
        macro_project(new_consumer, "duckdb", tables, models).build()
    for cause in ("never guesses", "no is_principal column", "leading zeros are lost"):
        assert cause in str(refusal.value)


def test_a_macro_checks_the_users_bands_and_codes(new_consumer):
    own = {
        "point_bands": table("measure,unit,lower_bound,upper_bound,points\ntroponin i'x,ng/mL,0,1,0"),
        "code_sets": table("code_set,code_system,prefix,category\ncharlson,icd10cm,C4A,tumour"),
    }
    consumer = macro_project(new_consumer, "duckdb", TABLES | own, MODELS)
    with pytest.raises(CasemixError) as refusal:
        consumer.build(**{f"casemix_{name}": f"{{{{ source('raw', '{name}') }}}}" for name in own})
    for cause in ("needs a plain name", '"tumour" is not known'):
        assert cause in str(refusal.value)


PREFIXES = pd.read_csv(REPOSITORY / "seeds/comorbidity/casemix_comorbidity_codes.csv", dtype=str)
CODES = st.tuples(
    st.sampled_from(sorted(set(PREFIXES.query("code_system == 'icd10'")["prefix"]))), st.sampled_from(["", "1", "90"])
)
STAYS = st.lists(st.lists(CODES.map("".join), min_size=1, max_size=8), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def score(new_consumer):
    """Scores rows of diagnoses through views that dbt built once."""
    calls = {
        name: f"casemix.{name}(source('raw', 'coded'), code_system='icd10cm', count_principal=true)"
        for name in ("charlson", "elixhauser")
    }
    consumer = macro_project(new_consumer, "duckdb", {"coded": table("encounter_id,code\na,I10 I11")}, calls).build()
    with duckdb.connect(consumer.warehouse.path) as database:

        def scores(rows):
            database.execute("delete from coded")
            database.executemany("insert into coded values (?, ?)", rows)
            return database.sql("from charlson join elixhauser using (encounter_id) order by encounter_id").df()

        yield scores


@settings(max_examples=25)
@given(STAYS, st.randoms(use_true_random=False))
def test_order_duplicates_dots_case_fillers_and_shared_cells_change_no_score(score, stays, random):
    clean = [(str(number), code) for number, codes in enumerate(stays) for code in codes]
    spellings = [str.lower, lambda code: f"{code[:3]}.{code[3:]}", lambda code: f" {code} ", str]
    messy = [(stay, random.choice(spellings)(code)) for stay, code in clean + random.choices(clean, k=3)]
    random.shuffle(messy)
    scores = score(clean)
    pd.testing.assert_frame_equal(score(messy), scores)

    cells = {stay: random.choice(["", "0000,"]) for stay, _ in clean}
    for stay, code in messy:
        cells[stay] += code + random.choice([" ", ", ", ";", "+", "†", "* ", "/", "\n"])
    pd.testing.assert_frame_equal(score([*cells.items(), ("0", "---")]), scores)

    heart_failure = "|".join(
        PREFIXES.query("code_set == 'charlson' and code_system == 'icd10' and category == 'heart_failure'")["prefix"]
    )
    assert scores["heart_failure"].tolist() == [
        int(any(re.match(heart_failure, code) for code in codes)) for codes in stays
    ]
