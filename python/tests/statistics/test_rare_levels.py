"""What few rows have is left out of a fit: it would describe single patients, and cost memory."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from casemix.fitting.cohort import Items
from casemix.fitting.spec import Term
from tests.statistics.cohorts import by_name, cohort_of, draw, flags_of, learner_of, values_of

SIZE = 2000
X = np.random.default_rng(0).normal(size=SIZE)
OUTCOME = draw(np.random.default_rng(1), X - 1)
LABS = Term("labs", "values")


@pytest.mark.parametrize("others", [(), (Term("x", shrink=True),)])
@pytest.mark.parametrize("term", [Term("race", "category"), Term("codes", "flags"), Term("age", by="race")])
def test_a_level_of_under_five_rows_has_no_coefficient(term, others):
    race = np.repeat(["one", "four", "five", "most"], [1, 4, 5, SIZE - 10])
    codes = flags_of(race[:, None] == ["one", "four", "five"], ["one", "four", "five"])
    cohort = cohort_of(OUTCOME, {"codes": codes}, race=race, x=X, age=np.arange(SIZE) % 7)
    assert set(by_name(learner_of(cohort, term, *others).fit()).index) & {"one", "four", "five"} == {"five"}


def test_memory_does_not_grow_with_rows_times_rare_tests():
    rare = sparse.eye_array(SIZE, format="csc")
    labs = Items(["common", *map(str, range(SIZE))], sparse.hstack([sparse.csc_array(X[:, None]), rare], format="csc"))
    tracemalloc.start()
    learner = learner_of(cohort_of(OUTCOME, {"labs": labs}), LABS, imputation="mean")
    fit = learner.fit()
    learner.log_odds(fit)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert list(by_name(fit).index) == ["intercept", "common"]
    assert peak < SIZE * SIZE


@pytest.mark.parametrize("measured", [{"a": X}, {"a": X, "b": np.r_[0, np.full(SIZE - 1, np.nan)]}])
def test_a_fitted_test_that_is_now_rare_or_gone_scores_its_value_or_else_its_fill(measured):
    def learner(tests):
        labs = values_of(np.column_stack(list(tests.values())), list(tests))
        return learner_of(cohort_of(OUTCOME, {"labs": labs}), LABS, imputation="mean")

    fit = learner({"a": X, "b": 5 + X**2}).fit()
    intercept, a, b = by_name(fit)
    values = np.nan_to_num(measured.get("b", np.nan), nan=by_name(fit, "fill")["b"])
    assert learner(measured).log_odds(fit)[1] == pytest.approx(intercept + a * X + b * values)
