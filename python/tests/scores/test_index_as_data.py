"""An index of 120 categories, added by seed rows alone: as the user's own, and as one that the package ships."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

from casemix.errors import CasemixError
from casemix.warehouse.package import copy_package

pytestmark = pytest.mark.slow_on_postgres

STAYS = 2000
RNG = np.random.default_rng(15)
INDEX = pd.DataFrame(
    {
        "prefix": [f"{letter}{number}" for letter, number in product("KLM", range(10, 50))],
        "category": [f"condition_{number:03}" for number in range(120)],
        "points": RNG.integers(-5, 40, 120) / 10,
        "replaced_by": None,
    }
)
INDEX.loc[[0, 100, 110], "replaced_by"] = ["condition_119", "condition_110", "condition_063"]
CODED = INDEX.sample(6 * STAYS, replace=True, random_state=RNG).assign(
    encounter_id=[f"stay-{number % STAYS}" for number in range(6 * STAYS)]
)


def expected_parts():
    """The conditions that count, worked out without the package."""
    severer = dict(zip(INDEX["category"], INDEX["replaced_by"], strict=True))
    conditions = CODED.drop_duplicates(["encounter_id", "category"])
    of_stay = conditions.groupby("encounter_id")["category"].agg(set)
    counts = [
        not {severer[row.category], severer.get(severer[row.category])} & of_stay[row.encounter_id]
        for row in conditions.itertuples()
    ]
    assert not all(counts)
    return conditions[counts]


EXPECTED = expected_parts().groupby("encounter_id")["points"].sum()
DIED = np.random.default_rng(16).random(STAYS) < 1 / (1 + np.exp(4.5 - 0.3 * EXPECTED))
TABLES = {
    "encounters": DIED.rename("died_in_hospital").reset_index(),
    "diagnoses": CODED[["encounter_id"]].assign(code=CODED["prefix"] + "9", code_system="icd10", is_principal=False),
}
MODELS = {"mine": {"outcome": "died_in_hospital", "terms": ["made_up"]}}


def as_the_users_own(new_consumer, warehouse):
    rows = INDEX.rename(columns={"points": "weight"}).assign(code_set="made_up", code_system="icd10")
    return new_consumer(warehouse, TABLES | {"code_sets": rows}, casemix_models=MODELS)


def as_shipped(new_consumer, warehouse):
    consumer = new_consumer(warehouse, TABLES, casemix_models=MODELS)
    package = consumer.folder / "dbt_packages" / "casemix"
    package.unlink()
    copy_package(package)
    rows = INDEX.fillna({"replaced_by": "none"}).assign(
        score="made_up",
        code_set="made_up_codes",
        code_system="icd10",
        combine="sum",
        count_principal="var",
        count_complications="var",
        source="test",
    )
    for seed in ("casemix_comorbidity_codes.csv", "casemix_index_weights.csv"):
        path = package / "seeds" / "comorbidity" / seed
        rows[pd.read_csv(path, nrows=0).columns].to_csv(path, mode="a", header=False, index=False)
    return consumer


@pytest.fixture(scope="module", params=[as_the_users_own, as_shipped])
def consumer(request, new_consumer, warehouse):
    consumer = request.param(new_consumer, warehouse)
    fitted = consumer.casemix("fit", "mine")
    assert fitted.status == 0, fitted.output
    return consumer.build(
        "--select",
        "+casemix__score_evidence",
        "casemix__index_scores",
        "+casemix__coefficients",
        "--indirect-selection",
        "empty",
    )


def test_it_is_scored(consumer):
    scores = consumer.query("select * from casemix__index_scores where score_name = 'made_up'")
    np.testing.assert_allclose(scores.set_index("encounter_id")["value"][EXPECTED.index], EXPECTED, atol=1e-9)


def test_it_is_explained(consumer):
    evidence = consumer.rows(
        "select encounter_id, part, code, points from casemix__score_evidence where score = 'made_up'"
    )
    parts = expected_parts()
    assert sorted(evidence) == sorted(
        map(list, zip(parts["encounter_id"], parts["category"], parts["prefix"] + "9", parts["points"], strict=True))
    )


def test_a_model_finds_its_planted_effect(consumer):
    ((estimate, error),) = consumer.rows("select estimate, std_error from casemix__coefficients where term = 'made_up'")
    assert abs(estimate - 0.3) < 3 * error < 0.1


def test_a_changed_weight_makes_that_model_stale(consumer):
    weights = consumer.folder / "dbt_packages/casemix/seeds/comorbidity/casemix_index_weights.csv"
    if "made_up" in weights.read_text():
        weights.write_text(re.sub("condition_007,[-.0-9]+", "condition_007,9", weights.read_text()))
    else:
        consumer.query("update code_sets set weight = 9 where category = 'condition_007'")
    with pytest.raises(CasemixError, match=r"the map made_up.* has changed"):
        consumer.build("--select", "+int_casemix__stale_gate", "--indirect-selection", "empty")
