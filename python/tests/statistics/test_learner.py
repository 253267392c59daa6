from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

from casemix.errors import CannotFit
from casemix.fitting.fitted import KEY, Fit
from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec, Step, Strata, Term
from tests.statistics.cohorts import (
    by_name,
    cohort_of,
    draw,
    flags_of,
    learner_of,
    rows_of,
    statsmodels_fit,
    values_of,
)

SEX = Term("sex", "category")


def stays(seed, n=900):
    random = np.random.default_rng(seed)
    age, group, flags = random.normal(size=n), random.integers(6, size=n), random.random((n, 4)) < 0.15
    labs = random.normal(size=(n, 2))
    outcome = draw(random, -2.5 + age + 0.3 * group + 1.5 * flags[:, 0] + labs[:, 0])
    labs[random.random((n, 2)) < 0.2] = np.nan
    return cohort_of(
        outcome,
        {"flags": flags_of(flags), "labs": values_of(labs, ["urea", "sodium"])},
        age=age,
        slope=age,
        sex=random.choice(["female", "male", ""], n, p=[0.3, 0.6, 0.1]),
        group=group.astype(str),
    )


def test_a_category_is_measured_from_its_most_common_level():
    cohort = stays(0)
    fit = learner_of(cohort, "age", SEX).fit()
    age, sex = cohort.variables["age"], cohort.variables["sex"]
    expected = statsmodels_fit(cohort.outcome, age, sex == "", sex == "female")
    names = ["intercept", "age", "", "female"]
    assert by_name(fit)["male"] == 0
    assert_allclose(by_name(fit)[names], expected.params, rtol=1e-6)
    assert_allclose(by_name(fit, "std_error")[names], expected.bse, rtol=1e-6)
    assert fit.notes == fit.warnings == []


def test_each_stratum_equals_statsmodels_on_its_own_rows():
    cohort = stays(1)
    learner = learner_of(cohort, "age", Term("group", "category"), strata=Strata("group", 1))
    fit = learner.fit()
    assert set(fit.coefficients["term"]) == {"intercept", "age"}
    for group in "012345":
        own = (cohort.variables["group"] == group).to_numpy()
        expected = statsmodels_fit(cohort.outcome[own], cohort.variables["age"][own])
        assert_allclose(learner.log_odds(fit)[1][own], expected.fittedvalues, atol=1e-6)


def test_a_slope_for_each_level_equals_statsmodels():
    cohort = stays(2)
    slopes = pd.get_dummies(cohort.variables["sex"]).mul(cohort.variables["age"], axis=0)
    fit = learner_of(cohort, Term("slope", by="sex")).fit()
    assert_allclose(by_name(fit), statsmodels_fit(cohort.outcome, slopes).params, rtol=1e-6)


def test_the_card_tells_of_separation_few_events_and_dropped_terms():
    cohort = cohort_of([1, 1] + [0] * 9, sex=list("mmmmmmfffff"), laps=0)
    fit = learner_of(cohort, SEX, "laps").fit()
    assert fit.notes == [
        "Dropped as constant, collinear or too rare: laps.",
        "Separation called for Firth's penalty.",
    ]
    assert "fewer than 10 events for each term" in fit.warnings[0]


@pytest.mark.parametrize(("weights", "reason"), [([0, 1, 1], "no events"), ([2, 0, 0], "Every row")])
def test_one_outcome_cannot_be_fitted(weights, reason):
    with pytest.raises(CannotFit, match=reason):
        learner_of(cohort_of([1, 0, 0], age=[1, 2, 3]), "age").fit(np.array(weights))


def test_log_odds_follow_the_formula_from_plain_rows():
    nan = np.nan
    rows = [
        ("a", "intercept", None, -1, nan, nan, nan),
        ("a", "age", None, 2, 50, 10, 70),
        ("a", "sex", "male", 0.5, nan, nan, nan),
        ("a", "sex", "other", 9, nan, nan, nan),
        ("a", "labs", "urea", 1, nan, nan, 4),
        ("b", "intercept", None, -2, nan, nan, nan),
        ("b", "slope", "male", 3, 1, nan, nan),
        ("b", "flags", "f1", 0.25, nan, nan, nan),
    ]
    table = pd.DataFrame([(1, *row) for row in rows], columns=[*KEY, "estimate", "center", "scale", "fill"])
    cohort = cohort_of(
        [0, 0, 0, 0],
        {"flags": flags_of(np.ones((4, 2))), "labs": values_of(np.array([[0], [nan], [1], [1]]), ["urea"])},
        group=["x", "x", "new", "new"],
        age=[60, nan, 1, 1],
        slope=[1, 1, 0, 5],
        sex=["male", "female", "male", "female"],
    )
    terms = "age", SEX, Term("slope", by="sex"), Term("flags", "flags"), Term("labs", "values")
    scores = learner_of(cohort, *terms, strata=Strata("group", 150)).log_odds(Fit(table, {1: {"x": "a", None: "b"}}))
    assert_allclose(scores[1], [-1 + 2 + 0.5 + 0, -1 + 4 + 4, -2 - 3 + 0.25, -2 + 0.25])


def test_a_step_builds_on_the_risk_of_the_one_before():
    cohort = stays(3)
    spec = Spec("two", (Step((Term("age"), SEX), number=0), Step((Term("base", "risk"), Term("flags", "flags")))))
    learner = Learner(spec, cohort)
    scores = learner.log_odds(learner.fit())
    expected = statsmodels_fit(cohort.outcome, scores[0], cohort.items["flags"].values.toarray())
    assert_allclose(scores[1], expected.fittedvalues, atol=1e-6)


def test_bootstrap_intervals_are_near_walds_and_widen_when_a_patient_has_many_rows():
    def widths(cohort):
        fit = learner_of(cohort, "age", bootstrap_intervals=150).fit()
        return by_name(fit, "upper_bound") - by_name(fit, "lower_bound"), 3.92 * by_name(fit, "std_error")

    cohort = stays(4)
    assert_allclose(*widths(cohort), rtol=0.2)
    bootstrap, wald = widths(rows_of(cohort, np.arange(len(cohort)).repeat(4)))
    assert_allclose(bootstrap, 2 * wald, rtol=0.2)


def test_bootstrap_intervals_come_from_the_replicates_standard_deviation():
    """Tai's are symmetric in log odds, as in 76.38 (53.40 to 109.27). Percentiles are not."""
    fit = learner_of(stays(4), "age", bootstrap_intervals=150).fit()
    lower, estimate, upper = (by_name(fit, name) for name in ("lower_bound", "estimate", "upper_bound"))
    assert_allclose(upper - estimate, estimate - lower)


CANDIDATES = Term("age"), replace(SEX, candidate=True), Term("flags", "flags", candidate=True)
LABS = Term("labs", "values", candidate=True)
SHRUNK = Term("group", "category", shrink=True), Term("slope", by="group", shrink=True)
STEPS = {
    "strata": Step((Term("age"), SEX), strata=Strata("group", 40)),
    "shrinkage": Step((Term("age"), SEX, *SHRUNK)),
    "stepwise": Step(CANDIDATES, selection={"method": "stepwise", "points": True, "min_rows": 100}),
    "forward_c": Step((*CANDIDATES, LABS), selection={"method": "forward_c", "folds": 3}),
    "chained": Step((*CANDIDATES, LABS), selection={"method": "information_gain"}, imputation="chained", scale=True),
    "mixed": Step((*CANDIDATES, *SHRUNK), selection={"method": "stepwise"}, strata=Strata("sex", 60)),
}
every_step = pytest.mark.parametrize("name", STEPS)
seeds = given(seed=st.integers(0, 10_000))
few = settings(max_examples=4, deadline=None, derandomize=True, database=None)


def weighted_case(name, seed):
    """The last patient stays in, since the number of patients seeds their order."""
    cohort = stays(seed)
    return (
        Spec(name, (STEPS[name],)),
        cohort,
        np.r_[np.random.default_rng(seed).poisson(1, len(cohort) - 1), 1],
    )


def assert_same(first, second):
    assert first.pools == second.pools
    pd.testing.assert_frame_equal(first.coefficients, second.coefficients, rtol=1e-5, atol=1e-6)


@every_step
@few
@seeds
def test_weights_equal_repeated_rows(name, seed):
    spec, cohort, weights = weighted_case(name, seed)
    repeated = rows_of(cohort, np.arange(len(cohort)).repeat(weights))
    assert_same(Learner(spec, cohort).fit(weights), Learner(spec, repeated).fit())


@every_step
@few
@seeds
def test_held_out_rows_and_the_start_change_nothing(name, seed):
    spec, cohort, weights = weighted_case(name, seed)
    others = np.where(weights > 0, np.arange(len(cohort)), seed % len(cohort))
    changed = replace(rows_of(cohort, others), patient=cohort.patient)
    learner = Learner(spec, cohort)
    assert_same(learner.fit(weights, start=learner.fit()), Learner(spec, changed).fit(weights))


@pytest.mark.parametrize("name", sorted(set(STEPS) - {"chained"}))
def test_expected_equals_observed(name):
    cohort = stays(5)
    learner = Learner(Spec(name, (STEPS[name],)), cohort)
    assert expit(learner.log_odds(learner.fit())[1]).sum() == pytest.approx(cohort.outcome.sum())
