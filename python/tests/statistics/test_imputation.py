import numpy as np
import pytest
from numpy.testing import assert_allclose

from casemix.fitting import estimation
from casemix.fitting.spec import Term
from tests.statistics.cohorts import (
    R_RESULTS,
    by_name,
    cohort_of,
    draw,
    learner_of,
    statsmodels_fit,
    values_of,
)


def test_pooling_equals_mice_on_the_same_imputations(monkeypatch):
    expected = R_RESULTS["rubin"]
    outcome, age, laps = np.array(list(expected["rows"].values()), dtype=float)
    completed = [np.column_stack([age, one]) for one in expected["imputations"]]
    monkeypatch.setattr(estimation, "impute", lambda x, y: completed)
    fit = learner_of(cohort_of(outcome, age=age, laps=laps), "age", "laps", imputation="chained").fit()
    for column in "estimate", "std_error", "degrees_of_freedom":
        assert_allclose(fit.coefficients[column], expected[column], rtol=1e-6)
    assert by_name(fit, "fill")["laps"] == pytest.approx(
        np.mean(expected["imputations"], axis=0)[np.isnan(laps)].mean()
    )


def test_chained_equations_recover_the_effects_that_the_mean_distorts():
    random = np.random.default_rng(0)
    age = random.normal(size=6000)
    urea = 0.7 * age + random.normal(0, 0.7, 6000)
    outcome = draw(random, -1 + urea)
    cohort = cohort_of(outcome, age=age, urea=np.where(draw(random, -age), np.nan, urea))
    chained, mean = (learner_of(cohort, "age", "urea", imputation=way).fit() for way in ("chained", "mean"))
    assert_allclose(by_name(chained)[["age", "urea"]], [0, 1], atol=0.12)
    assert by_name(mean)["age"] > 0.25
    assert by_name(chained, "std_error")["urea"] > statsmodels_fit(outcome, age, urea).bse[2]


def test_scaling_and_the_mean_equal_doing_both_by_hand():
    random = np.random.default_rng(1)
    urea = random.integers(0, 30, 500).astype(float)
    outcome = draw(random, urea / 10 - 2)
    urea[:100] = np.nan
    labs = values_of(np.column_stack([urea, np.full(500, np.nan)]), ["urea", "never"])
    learner = learner_of(cohort_of(outcome, {"labs": labs}), Term("labs", "values"), imputation="mean", scale=True)
    fit = learner.fit()
    # The greatest value is 29, and the scale ends at the next round number.
    expected = statsmodels_fit(outcome, np.nan_to_num(urea, nan=np.nanmean(urea)) / 30)
    assert_allclose(by_name(fit), expected.params, rtol=1e-6)
    assert_allclose(learner.log_odds(fit)[1], expected.fittedvalues, atol=1e-6)
