import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from casemix.errors import CannotFit, CasemixError
from casemix.fitting.cohort import Cohort
from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec, Step, Strata, Term
from casemix.specs.choices import VALIDATION_METHODS
from casemix.validation import refits
from casemix.validation.bootstrap import correct_for_optimism, resample
from casemix.validation.folds import assign_folds, training_rows
from casemix.validation.methods import held_out_log_odds, validate
from casemix.validation.metrics import CONFUSION_CELLS
from tests.statistics.cohorts import rows_of

pytestmark = pytest.mark.filterwarnings("error")

ROWS = pd.read_csv(Path(__file__).with_name("metrics_reference.csv"))
R = json.loads(Path(__file__).with_name("metrics_reference.json").read_text())
HELD_OUT = ["by_facility", "k_fold", "split", "temporal"]


def cohort_of(outcome, variables, **fields):
    row = np.arange(len(outcome))
    defaults = {
        "patient": row,
        "facility": pd.Categorical((row % 3).astype(str)),
        "month": row // 3 % 6 * 1.0,
    }
    return Cohort(outcome=np.asarray(outcome, dtype=np.int8), variables=variables, **defaults | fields)


def spec_of(*names, **options):
    return Spec("test", (Step(tuple(map(Term, names)), **options),))


def run(spec, cohort, method, **options):
    fit = Learner(spec, cohort).fit((cohort.patient_ranks() >= spec.holdout).astype(int))
    table = validate(spec, cohort, fit, method, just_fitted=True, **options)
    return table.set_index(["step", "subgroup", "metric"]).sort_index()


def overall(table, step=1):
    return table.loc[step, "overall"].value


def regression(rows):
    """The log odds of every row, from a fit to `rows`."""
    x = sm.add_constant(ROWS[["a", "b", "noise"]]).to_numpy()
    return x @ sm.Logit(COHORT.outcome[rows], x[rows]).fit(disp=0).params


SPEC, COHORT = spec_of("a", "b", "noise"), cohort_of(ROWS.outcome, ROWS)
READMITTED = replace(COHORT, patient=np.arange(len(ROWS)) // 2)
FIT = Learner(SPEC, COHORT).fit()


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(refits, "cpu_count", lambda: 1)


def test_apparent_metrics_equal_lrm():
    found = overall(run(SPEC, COHORT, "apparent"))
    for name, (expected,) in R["apparent"].items():
        assert found[name] == approx(expected, abs=1e-6)


def test_the_correction_and_its_interval_equal_rms_on_the_same_replicates():
    apparent, *expected = R["replicates"]["result"]
    training, test = (pd.DataFrame(R["replicates"][side]) for side in ("training", "test"))
    assert correct_for_optimism(pd.Series([apparent]), training, test).iloc[0].tolist() == approx(expected)


def test_the_bootstrap_agrees_with_rms_within_its_sampling_error():
    table = run(SPEC, COHORT, "bootstrap", replicates=150).loc[1, "overall"]
    table.loc["c_statistic"] = 2 * table.loc["c_statistic"] - 1
    names = {"Dxy": "c_statistic", "B": "brier", "Slope": "calibration_slope"}
    for theirs, ours in names.items():
        _, value, lower, upper = R["bootstrap"][theirs]
        assert table.loc[ours].tolist() == approx([value, lower, upper], abs=(upper - lower) / 8)


def test_the_bootstrap_equals_refits_to_copied_rows():
    def optimism(replicate):
        drawn = np.arange(len(ROWS)).repeat(resample(READMITTED.patient, np.full(len(ROWS), True), replicate))
        log_odds = regression(drawn)
        return measure(log_odds, drawn) - measure(log_odds, slice(None))

    def measure(log_odds, rows):
        outcome, risk = COHORT.outcome[rows], expit(log_odds[rows])
        return np.array([roc_auc_score(outcome, risk), np.mean((risk - outcome) ** 2)])

    expected = measure(regression(slice(None)), slice(None)) - np.mean([optimism(r) for r in range(4)], axis=0)
    found = overall(run(SPEC, READMITTED, "bootstrap", replicates=4))
    assert found[["c_statistic", "brier"]].tolist() == approx(expected, abs=1e-5)


def test_the_bootstrap_skips_failed_refits_until_they_are_most(monkeypatch):
    refit, failures = refits.Refitter.refit, iter([True, False, False, True, True, False, True])

    def sometimes(refitter, weights):
        if next(failures):
            raise CannotFit
        return refit(refitter, weights)

    monkeypatch.setattr(refits.Refitter, "refit", sometimes)
    assert overall(run(SPEC, COHORT, "bootstrap", replicates=3))["replicates"] == 2
    for replicates in (3, 1):
        with pytest.raises(CannotFit, match="Most bootstrap samples"):
            run(SPEC, COHORT, "bootstrap", replicates=replicates)


def test_a_resample_draws_whole_patients_from_the_fitted_rows():
    weights = resample(READMITTED.patient, READMITTED.patient < 200, replicate=0)
    assert (weights[::2] == weights[1::2]).all()
    assert (weights[:400].sum(), weights[400:].sum()) == (400, 0)


def test_each_facility_is_predicted_from_the_others():
    found = held_out_log_odds(SPEC, COHORT, FIT, "by_facility")[1]
    for facility in COHORT.facility.categories:
        own = COHORT.facility == facility
        assert found[own] == approx(regression(~own)[own], abs=1e-6)


def test_temporal_tests_the_latest_third_and_uses_no_undated_row():
    month = np.where(np.arange(len(ROWS)) < 60, np.nan, COHORT.month)
    found = held_out_log_odds(SPEC, replace(COHORT, month=month), FIT, "temporal")[1]
    assert found == approx(np.where(month >= 4, regression(month < 4), np.nan), abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("method", HELD_OUT)
def test_no_patient_both_trains_and_is_tested(method):
    assigned = assign_folds(SPEC, READMITTED, method, folds=10)
    for fold in range(assigned.max() + 1):
        trained = set(READMITTED.patient[training_rows(READMITTED, assigned, fold)])
        assert trained == set(READMITTED.patient) - set(READMITTED.patient[assigned == fold])


@pytest.mark.parametrize(("facilities", "folds"), [(28, 28), (200, 10)])
def test_many_facilities_are_grouped_and_an_unknown_one_is_never_tested(facilities, folds):
    names = np.r_[[""], np.arange(len(ROWS) - 1) % facilities]
    assigned = assign_folds(SPEC, replace(COHORT, facility=pd.Categorical(names)), "by_facility", 10)
    assert assigned[0] < 0
    assert set(assigned[1:]) == set(range(folds))
    assert (pd.Series(assigned).groupby(names).nunique() == 1).all()


def test_a_model_with_a_holdout_is_evaluated_on_it_and_apparently_on_the_rest():
    spec, test = replace(SPEC, holdout=0.5), COHORT.patient_ranks() < 0.5
    for method, rows in (("split", test), ("apparent", ~test)):
        expected = roc_auc_score(COHORT.outcome[rows], regression(~test)[rows])
        assert overall(run(spec, COHORT, method))["c_statistic"] == approx(expected)


def test_a_holdout_is_not_trained_on_once_patients_have_been_added():
    spec, earlier = replace(SPEC, holdout=0.5), rows_of(COHORT, np.arange(570))
    fit = Learner(spec, earlier).fit((earlier.patient_ranks() >= 0.5).astype(int))
    test = COHORT.patient_ranks() < 0.5
    expected = np.where(test, regression(~test), np.nan)
    assert held_out_log_odds(spec, COHORT, fit, "split")[1] == approx(expected, abs=1e-6, nan_ok=True)


def test_pure_noise_does_not_leak_through_pooling_or_readmissions():
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(
        {"x": rng.normal(size=1500), "group": pd.Categorical(rng.integers(400, size=1500).astype(str))}
    )
    patient = np.arange(1500).repeat(2)
    cohort = cohort_of(rng.binomial(1, 0.2, 1500)[patient], patients.iloc[patient], patient=patient)
    spec = spec_of("x", strata=Strata("group", 150))
    assert overall(run(spec, cohort, "apparent"))["c_statistic"] > 0.7
    assert overall(run(spec, cohort, "k_fold"))["c_statistic"] == approx(0.5, abs=0.05)


def test_repeats_of_k_fold_use_other_folds_and_report_progress():
    calls = []
    once = overall(run(SPEC, COHORT, "k_fold", folds=3))
    twice = overall(run(SPEC, COHORT, "k_fold", folds=3, replicates=2, on_progress=lambda *x: calls.append(x)))
    assert 0 < abs(twice["c_statistic"] - once["c_statistic"]) < 0.02
    assert twice["n"] == len(ROWS)
    assert calls == [(done, 6) for done in range(1, 7)]


def test_two_cores_give_the_results_of_one(monkeypatch):
    def both():
        return [validate(SPEC, COHORT, FIT, method, replicates=3, folds=2) for method in ("bootstrap", "k_fold")]

    alone = pd.concat(both())
    monkeypatch.setattr(refits, "cpu_count", lambda: 2)
    pd.testing.assert_frame_equal(pd.concat(both()), alone, check_exact=True)


@pytest.mark.parametrize("method", ["apparent", "bootstrap", "k_fold"])
def test_a_base_step_is_reported_only_as_what_step_one_gains_on(method):
    steps = Step((Term("a"),), number=0), Step((Term("base", "risk"), Term("b")))
    table = run(Spec("test", steps), COHORT, method, replicates=20, folds=2)
    found = overall(table)
    assert set(table.index.get_level_values("step")) == {1}
    assert found["base_c_statistic"] == approx(roc_auc_score(ROWS.outcome, ROWS.a), abs=0.03)
    assert found["c_statistic_gain"] == approx(found["c_statistic"] - found["base_c_statistic"])


def test_each_step_and_other_score_is_evaluated_on_the_rows_that_reached_the_step():
    reached, score = (ROWS.noise > -0.5).to_numpy(), ROWS.b.where(ROWS.a < 1)
    steps = Step((Term("a"),)), Step((Term("b"),), number=2, cumulative=True)
    benchmarks = pd.DataFrame({"points": score, "absent": np.nan})
    table = run(Spec("test", steps), replace(COHORT, reached={2: reached}), "k_fold", benchmarks=benchmarks)
    known = reached & score.notna()
    assert (overall(table, 1)["n"], overall(table, 2)["n"]) == (len(ROWS), reached.sum())
    assert table.value[2, "score:points", "c_statistic"] == approx(roc_auc_score(ROWS.outcome[known], score[known]))
    assert "score:absent" not in table.index.get_level_values("subgroup")


@pytest.mark.parametrize("method", ["bootstrap", "k_fold"])
def test_a_step_that_nobody_reached_is_not_reported(method):
    spec = Spec("test", (Step((Term("a"),)), Step((Term("b"),), number=2)))
    table = run(spec, replace(COHORT, reached={2: np.full(len(ROWS), False)}), method, replicates=1)
    assert set(table.index.get_level_values("step")) == {1}


@pytest.mark.parametrize("method", VALIDATION_METHODS)
def test_no_stored_row_holds_a_small_count(method):
    table = run(SPEC, COHORT, method, replicates=2, folds=2)
    counts = table.value.unstack().reindex(columns=["n", "events", *CONFUSION_CELLS])
    assert counts.assign(survivors=counts.n - counts.events).min(axis=None) >= 5
    assert table.index.is_unique
    assert np.isfinite(table.value).all()


@pytest.mark.parametrize(("small", "shown"), [(9, {"large", "middle"}), (3, {"large"})])
def test_a_small_facility_is_hidden_even_from_subtraction(small, shown):
    place = ROWS.groupby("outcome").cumcount()
    facility = pd.Categorical(np.select([place < small, place < 40], ["small", "middle"], "large"))
    names = run(SPEC, replace(COHORT, facility=facility), "apparent").index.unique("subgroup")
    assert {name.removeprefix("facility:") for name in names if name.startswith("facility:")} == shown


def test_strata_are_those_of_the_given_fit():
    group = np.where(ROWS.noise > 0, "common", np.where(ROWS.noise > -0.5, "rare", "rarer"))
    cohort = replace(COHORT, variables=ROWS.assign(group=pd.Categorical(group)))
    table = run(spec_of("a", strata=Strata("group", min_events=50)), cohort, "k_fold", folds=2).value[1]
    sizes = table.xs("n", level="metric").filter(like="stratum:")
    assert (sizes["stratum:common"], sizes.sum()) == ((group == "common").sum(), len(ROWS))
    assert "stratum:rare" not in sizes


@pytest.mark.parametrize(
    ("changes", "method", "options", "message"),
    [
        ({"facility": pd.Categorical(["a", ""] * 300, ["", "a", "b"])}, "by_facility", {}, "two facilities"),
        (
            {"facility": pd.Categorical(ROWS.outcome.astype(str))},
            "by_facility",
            {},
            "without one of its folds",
        ),
        ({"month": np.full(600, np.nan)}, "temporal", {}, "two months"),
        ({"month": (np.arange(600) > 595) * 1.0}, "temporal", {}, "under 5 deaths"),
        ({}, "k_fold", {"folds": 1}, "2 folds"),
    ],
)
def test_what_cannot_be_validated_is_refused(changes, method, options, message):
    with pytest.raises(CasemixError, match=message):
        validate(SPEC, replace(COHORT, **changes), FIT, method, **options)
