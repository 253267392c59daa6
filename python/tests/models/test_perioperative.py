"""The cumulative perioperative model, on simulated operations."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from casemix.demo.operations import simulate_operations
from casemix.fitting.learner import Learner
from casemix.storage.models import ModelStore
from casemix.warehouse.cohorts import read_data
from casemix.warehouse.project import Project
from support.consumer import table

RISK = ("--select", "+casemix_fitted_models", "casemix_validations", "tag:casemix_risk")
REBUILD = ("--select", "+casemix__latest_surgery_risk")
OWN_WEIGHTS = table(
    "code_set,code_system,prefix,weight,combine\nrsi,icd10,C78,2,sum\nrqi,cci,1OJ87,3,max\nrqi,cci,1NM89,1,max"
)


def cohort(size, rate_30, rate_90):
    """The inputs, and each operation's true log odds but for an intercept."""
    rng = np.random.default_rng(7)
    admitted_at = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1000 * 24, size), "h")
    stays = pd.DataFrame(
        {
            "encounter_id": np.arange(size).astype(str),
            "admitted_at": admitted_at,
            "age_years": rng.integers(30, 90, size),
        }
    )
    tables, planted = simulate_operations(rng, stays)
    is_metastatic = rng.random(size) < 0.3
    log_odds = planted["effect"] + is_metastatic + 0.02 * stays["age_years"]

    def risk(rate):
        return expit(log_odds + brentq(lambda shift: expit(log_odds + shift).mean() - rate, -20, 5))

    draw = rng.random(size)
    days = np.select(
        [draw < risk(rate_30), draw < risk(rate_90)], [rng.integers(2, 30, size), rng.integers(32, 90, size)], np.nan
    )
    tables["encounters"] = stays.assign(
        sex=rng.choice(["F", "M"], size),
        race=rng.choice(["white", "black", "hispanic", "other"], size, p=[0.73, 0.08, 0.13, 0.06]),
        death_date=(admitted_at + pd.to_timedelta(days, "D")).floor("D"),
        followed_until=pd.Timestamp("2024-01-01"),
    )
    tables["diagnoses"] = stays[["encounter_id"]].assign(
        code=np.where(is_metastatic, "C78.7", "I10"), code_system="icd10", is_principal=False
    )
    return tables | {"code_sets": OWN_WEIGHTS}, log_odds.set_axis(stays["encounter_id"])


def fit(consumer, *models):
    result = consumer.casemix("fit", *models)
    assert result.status == 0, result.output
    return consumer.build(*RISK)


def risks(consumer):
    return consumer.read("casemix__surgery_risk", ["model_name", "step", "surgery_id"])


@pytest.fixture(scope="module")
def tables():
    return cohort(13_877, 0.0076, 0.0209)[0]


@pytest.fixture(scope="module")
def consumer(new_consumer, tables):
    return fit(new_consumer("duckdb", tables), "cpm_30d", "cpm_90d")


@pytest.fixture(scope="module")
def first_risks(consumer):
    return risks(consumer)


def test_every_step_fits_at_the_papers_size(consumer, first_risks):
    scored = first_risks.query("status == 'scored'")
    assert scored.groupby(["model_name", "step"]).size().between(13_800, 13_877).tolist() == [True] * 12
    assert scored["predicted_risk"].between(0, 1, inclusive="neither").all()
    assert scored.loc["cpm_30d", 1]["observed"].mean() == pytest.approx(0.0076, abs=0.002)
    assert consumer.read("casemix__coefficients")["estimate"].abs().max() < 15


def test_sql_gives_the_risks_that_were_fitted_at_every_step(consumer, first_risks):
    model = ModelStore.read(consumer.folder / "seeds/casemix").in_use({})["cpm_90d"]
    with Project(consumer.folder) as project:
        data = read_data(project, model.spec)
    for step, log_odds in Learner(data.spec, data.cohort).log_odds(model.fit).items():
        in_sql = first_risks.loc["cpm_90d", step].dropna(subset=["predicted_risk", "observed"])["predicted_risk"]
        np.testing.assert_allclose(np.sort(in_sql), np.sort(expit(log_odds[~np.isnan(log_odds)])), rtol=0, atol=1e-9)


def test_patients_already_dead_are_left_out_of_the_last_step(first_risks, tables):
    operations = tables["surgeries"].merge(tables["encounters"], on="encounter_id")
    is_dead = (operations["death_date"] - operations["started_at"].dt.floor("D")).dt.days <= 6
    left_out = first_risks.loc["cpm_30d", 6].query("status == 'already_dead'")
    assert set(left_out.index) == set(operations.loc[is_dead, "surgery_id"]) != set()


def test_other_scores_are_compared_at_each_step_with_intervals(consumer):
    compared = consumer.query("""
        select * from casemix__model_metrics
        where model_name = 'cpm_90d' and method = 'split'
            and metric = 'c_statistic_hanley_mcneil' and subgroup like 'score:%'
    """)
    scores = [
        "charlson_deyo",
        "charlson_quan",
        "elixhauser_count",
        "elixhauser_van_walraven",
        "asa_class",
        "surgical_apgar",
        "pospom",
        "s_mpm",
        "rsi",
        "rqi",
    ]
    by_score = compared.groupby(compared["subgroup"].str.removeprefix("score:"))
    assert by_score["lower_bound"].count()[scores].tolist() == [6] * len(scores)
    assert by_score["value"].min()["surgical_apgar"] > 0.55


# What is learned at each step, and something else that might have been.
LEARNED = {
    2: ("surgeries", {"asa_class": 5, "is_emergency": True, "start_location": "icu"}),
    3: ("procedures", {"code": "1.OJ.87.LA"}),
    4: ("surgeries", {"blood_loss_ml": 5000}),
    5: ("surgeries", {"destination": None, "extended_pacu": None}),
    6: ("surgeries", {"day6_location": None}),
}


def test_what_is_learned_later_changes_no_earlier_risk(consumer, first_risks, tables):
    """A different fifth of the operations has each step's facts changed, and those of every later step."""
    first_changed = tables["surgeries"].set_index("surgery_id")["encounter_id"].astype(int) % 5 + 2
    changed = {name: tables[name].astype(object) for name in ("surgeries", "procedures")}
    for step, (name, facts) in LEARNED.items():
        changed[name].loc[changed[name]["encounter_id"].astype(int) % 5 + 2 <= step, list(facts)] = list(facts.values())
    for name, rows in changed.items():
        consumer.warehouse.load(name, rows.infer_objects())
    before, after = first_risks["predicted_risk"], risks(consumer.build(*REBUILD))["predicted_risk"]

    steps = before.index.get_level_values("step")
    is_earlier = steps < first_changed[before.index.get_level_values("surgery_id")].to_numpy()
    pd.testing.assert_series_equal(after[is_earlier], before[is_earlier], check_exact=True)
    assert (after != before)[~is_earlier].groupby("step").mean().min() > 0.5

    latest = consumer.read("casemix__latest_surgery_risk", ["model_name", "surgery_id"]).loc["cpm_90d"]
    assert latest["step"].to_dict() == first_changed.map(lambda step: 5 if step == 6 else 4).to_dict()
    moved = (after["cpm_90d", 5] - after["cpm_90d", 4]).dropna()
    np.testing.assert_allclose(latest.loc[moved.index, "risk_change"], moved)


@pytest.mark.slow
def test_the_held_out_c_statistic_rises_to_near_the_true_one(new_consumer):
    tables, true_log_odds = cohort(60_000, 0.02, 0.04)
    consumer = fit(new_consumer("duckdb", tables), "cpm_30d")
    held_out = consumer.query("""
        select value from casemix__model_metrics
        where method = 'split' and metric = 'c_statistic' and subgroup = 'overall' order by step
    """)["value"]
    last = risks(consumer).loc["cpm_30d", 6].query("status == 'scored'")
    assert held_out.iloc[-1] == pytest.approx(
        roc_auc_score(last["observed"], true_log_odds[last["encounter_id"]]), abs=0.025
    )
    assert held_out.iloc[-1] > held_out.iloc[0] + 0.1
    assert held_out.diff().min() > -0.01
