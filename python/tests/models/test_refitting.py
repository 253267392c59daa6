"""A fit is of the rows that the user has now, and a stored model goes on only as long as the user wants."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

from casemix.commands.modelling import ALL_DATES, fit_models
from casemix.errors import CasemixError
from casemix.storage import validations
from casemix.storage.models import Model, ModelStore
from casemix.warehouse.project import Project

pytestmark = pytest.mark.slow_on_postgres

SIZE = 1_000
OWN = {"outcome": "died_in_hospital", "terms": ["age_years"]}
OUTCOMES = ["nights", "returns", "ward", "stray", "rare"]
MODELS = {"own": OWN} | {name: OWN | {"outcome": name} for name in OUTCOMES}
RISK = ("--select", "casemix_fitted_models", "casemix_validations", "tag:casemix_risk")


@pytest.fixture(scope="module")
def stays():
    rng = np.random.default_rng(1)
    age = rng.integers(20, 95, SIZE)
    return pd.DataFrame(
        {
            "encounter_id": np.arange(SIZE).astype(str),
            "discharged_at": pd.date_range("2022-01-01", periods=SIZE),
            "age_years": age,
            "age_at_coding": age + rng.integers(0, 9, SIZE),
            "died_in_hospital": (rng.random(SIZE) < expit(age / 20 - 4)).astype(int),
            "nights": rng.poisson(2, SIZE),
            "returns": rng.poisson(0.25, SIZE),
            "ward": rng.choice(["east", "west"], SIZE),
            "stray": ["?", *rng.choice(["Y", "N"], SIZE - 1)],
            "rare": (np.arange(SIZE) < 3).astype(int),
        }
    )


@pytest.fixture(scope="module")
def fitted(new_consumer, warehouse, stays):
    consumer = new_consumer(warehouse, {"encounters": stays}, casemix_models=MODELS, casemix_passthrough=OUTCOMES)
    assert consumer.casemix("fit", "own").status == 0
    return consumer.build(), stored(consumer)


@pytest.fixture
def consumer(fitted):
    """With its first model. A test that changes the stays comes after those that read the last build."""
    consumer, model = fitted
    store(consumer, model)
    return consumer


def stored(consumer):
    return ModelStore.read(consumer.folder / "seeds/casemix").in_use({})["own"]


def store(consumer, model):
    ModelStore(consumer.folder / "seeds/casemix", {("own", model.version): model}, {"own": model.version}).save()


def reference_rate(consumer):
    return consumer.build(*RISK).read("casemix__models", "model_name").loc["own", "reference_rate"]


def test_an_outcome_that_is_not_yes_or_no_is_refused_but_a_stray_value_is_not(consumer):
    with Project(consumer.folder) as project:
        for name in ("nights", "returns", "ward"):
            with pytest.raises(CasemixError, match=f"{name}: outcome must be yes or no"):
                fit_models(project, [name], ALL_DATES)
        (model,) = fit_models(project, ["stray"], ALL_DATES)
    assert ("Left out: unreadable_stray", "under 5") in model.cohort


def test_too_few_events_are_not_counted_aloud(consumer):
    with Project(consumer.folder) as project, pytest.raises(CasemixError, match="fitted: under 5 events are too few"):
        fit_models(project, ["rare"], ALL_DATES)


def test_a_deleted_model_is_named_until_it_is_retired(consumer):
    consumer.build(*RISK, "--warn-error", casemix_models={})
    model = consumer.read("casemix__models", "model_name").loc["own"]
    assert model["is_active"] and "`own: {enabled: false}`" in model["reason"]

    consumer.build(*RISK, "--warn-error", casemix_models={name: {"enabled": False} for name in ("own", "unfitted")})
    assert set(consumer.read("casemix__models", "model_name").loc[["own", "unfitted"], "status"]) == {"disabled"}
    assert consumer.read("casemix__mortality_risk").empty
    for mistyped, message in [({"enable": False}, '"enable" is not known'), (False, "own must be a mapping")]:
        with pytest.raises(CasemixError, match=message):
            consumer.build("--select", "casemix__models", casemix_models={"own": mistyped})


def test_a_model_that_states_no_rate_has_that_of_its_cohort(consumer, stays):
    store(consumer, Model(tuple(row for row in stored(consumer).rows if row[4] != "reference_rate")))
    assert reference_rate(consumer) == pytest.approx(stays["died_in_hospital"].mean())


def test_recalibration_reads_the_rows_of_now_and_stores_their_rate(consumer, stays):
    consumer.warehouse.load("encounters", stays[:900])
    assert consumer.casemix("recalibrate", "own", "--from", "2023-01-01").status == 0
    assert reference_rate(consumer) == pytest.approx(stays[365:900]["died_in_hospital"].mean())


def test_validation_in_sample_is_of_a_fit_to_the_rows_of_now(consumer, stays):
    consumer.warehouse.load("encounters", stays[:600].assign(age_years=115 - stays["age_years"]))
    result = consumer.casemix("validate", "--method", "bootstrap", "--replicates", "5")
    assert result.status == 0, result.output
    metrics = validations.read_metrics(consumer.folder / "seeds/casemix", stored(consumer))
    values = metrics.query("method == 'bootstrap' and subgroup == 'overall'").set_index("metric")["value"]
    assert values["n"] == 600 and values["c_statistic"] > 0.7
    assert len(consumer.read("casemix__risk_contributions"))


def test_a_fit_follows_the_source_and_the_mapping(consumer, stays):
    consumer.warehouse.load("encounters", stays[:800])
    mapping = "{casemix_columns: {encounters: {age_years: age_at_coding}}}"
    assert consumer.casemix("fit", "own", "--vars", mapping).status == 0
    wanted = smf.logit("died_in_hospital ~ age_at_coding", stays[:800]).fit(disp=0).params
    np.testing.assert_allclose(stored(consumer).fit.coefficients["estimate"], wanted, atol=1e-6)


def test_a_failed_gate_stops_the_fit_and_the_report(consumer, stays):
    consumer.warehouse.load("encounters", stays.assign(age_years="old"))
    for command in (["fit", "own"], ["report"]):
        status, output = consumer.casemix(*command)
        assert (status, "casemix_max_unreadable_share" in output) == (1, True), output
