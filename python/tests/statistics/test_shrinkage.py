import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from casemix.fitting import shrinkage
from casemix.fitting.spec import Term
from casemix.validation.metrics import concordance
from tests.statistics.cohorts import by_name, cohort_of, draw, flags_of, learner_of, statsmodels_fit

GROUP = Term("group", "category", shrink=True)
N, GROUPS = 12_000, 150


def grouped(effect_sd, slope_sd):
    random = np.random.default_rng(0)
    group, age = random.integers(GROUPS, size=N), random.normal(60, 15, N)
    effects, slopes = random.normal(size=(2, GROUPS)) * [[effect_sd], [slope_sd]]
    truth = -1.5 + effects[group] + (0.5 + slopes[group]) * (age - 60) / 15
    noise = random.integers(GROUPS, size=N).astype(str)
    return cohort_of(draw(random, truth), age=age, slope=age, group=group.astype(str), noise=noise), truth


def test_planted_effects_and_slopes_are_found_better_than_without_shrinkage():
    cohort, truth = grouped(0.7, 0.4)
    shrunk = learner_of(cohort, "age", GROUP, Term("slope", by="group", shrink=True))
    plain = learner_of(cohort, Term("group", "category"), Term("slope", by="group"))
    errors = [np.mean((one.log_odds(one.fit())[1] - truth) ** 2) for one in (shrunk, plain)]
    assert errors[0] < min(0.15, 0.7 * errors[1])


def test_a_term_of_noise_is_shrunk_harder_than_a_real_one():
    cohort, _ = grouped(1, 0)
    spread = learner_of(cohort, "age", GROUP, Term("noise", "category", shrink=True)).fit().coefficients
    spread = spread.groupby("term")["estimate"].std()
    assert spread["group"] == pytest.approx(1, abs=0.15)
    assert spread["noise"] < 0.1


@pytest.mark.parametrize("rows_per_part", [100_000, 1000])
def test_the_estimates_solve_the_ridge_equations_on_all_rows(rows_per_part, monkeypatch):
    monkeypatch.setattr(shrinkage, "_ROWS_PER_PART", rows_per_part)
    cohort, _ = grouped(0.7, 0)
    learner = learner_of(cohort, "age", GROUP)
    fit = learner.fit()
    residuals = pd.Series(cohort.outcome - expit(learner.log_odds(fit)[1]))
    scores = residuals.groupby(cohort.variables["group"].astype(str)).sum()
    effects = by_name(fit)[scores.index]
    penalty = scores @ effects / (effects @ effects)
    assert_allclose(scores, penalty * effects, atol=1e-3)
    assert penalty**-0.5 == pytest.approx(0.7, rel=0.35)


def test_a_rare_level_has_no_term_and_terms_not_shrunk_are_left_alone():
    random = np.random.default_rng(1)
    age, sex = random.normal(60, 15, 3000), random.choice(["f", "m"], 3000, p=[0.6, 0.4])
    outcome = draw(random, (age - 70) / 15 + (sex == "m"))
    group = np.repeat(["nine", "ten", "common"], [9, 10, 2981])
    found = by_name(
        learner_of(cohort_of(outcome, age=age, sex=sex, group=group), "age", Term("sex", "category"), GROUP).fit()
    )
    assert list(found.index) == ["intercept", "age", "f", "m", "common", "ten"]
    assert_allclose(found[["age", "m"]], statsmodels_fit(outcome, age, sex == "m").params[1:], rtol=0.01)


def test_noise_predicts_nothing_held_out():
    cohort, _ = grouped(0, 0)
    learner, training = learner_of(cohort, GROUP), np.arange(N) < N / 2
    scores = learner.log_odds(learner.fit(training))[1][~training]
    assert concordance(cohort.outcome[~training], scores) == pytest.approx(0.5, abs=0.03)
    assert scores.std() < 0.15


def test_numbers_that_are_yes_or_no_are_shrunk_like_flags():
    random = np.random.default_rng(2)
    table = random.random((N, 20)) < np.linspace(0.003, 0.2, 20)
    numbers = {f"f{j}": column.astype(np.int8) for j, column in enumerate(table.T)}
    cohort = cohort_of(draw(random, -2 + table @ random.normal(0, 0.3, 20)), {"flags": flags_of(table)}, **numbers)
    as_flags = learner_of(cohort, Term("flags", "flags", shrink=True)).fit()
    as_numbers = learner_of(cohort, *(Term(name, shrink=True) for name in numbers)).fit()
    pd.testing.assert_series_equal(by_name(as_numbers), by_name(as_flags))
