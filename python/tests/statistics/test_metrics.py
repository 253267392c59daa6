import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import roc_auc_score

from casemix.errors import CasemixError
from casemix.fitting.discrimination import hanley_mcneil_error
from casemix.validation.metrics import aic, compare, concordance, evaluate, fit_to_outcome

pytestmark = pytest.mark.filterwarnings("error")

ROWS = pd.read_csv(Path(__file__).with_name("metrics_reference.csv"))
R = json.loads(Path(__file__).with_name("metrics_reference.json").read_text())

risks = st.sampled_from([0, 0.1, 0.5, 1]) | st.floats(1e-100, 1)
samples = st.lists(st.tuples(st.integers(0, 1), risks, st.integers(0, 3)), min_size=1, max_size=25)
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def values(metrics):
    return {metric.name: metric.value for metric in metrics}


def assert_equal_to_r(metrics, expected):
    found = {name: numbers for name, *numbers in metrics}
    for name, numbers in expected.items():
        assert found[name][: len(numbers)] == approx(numbers, abs=1e-6), name


@pytest.mark.parametrize("risk", ["smooth", "tied"])
def test_metrics_and_intervals_equal_r(risk):
    assert_equal_to_r(evaluate(ROWS.outcome, ROWS[risk]), R[risk])


def test_comparison_equals_r():
    assert_equal_to_r(compare(ROWS.outcome, ROWS.tied, ROWS.smooth), R["gain"])


def test_nri_of_the_pimr_paper():
    counts = [1_357, 2_683, 76_471, 57_219]
    outcome, new = np.repeat([1, 1, 0, 0], counts), np.repeat([0.6, 0.4, 0.4, 0.6], counts)
    assert values(compare(outcome, np.full(len(new), 0.5), new))["nri"] == approx(-0.184, abs=5e-4)


def test_confusion_matrix_of_the_ami_paper():
    counts = {"true_positives": 28, "true_negatives": 383, "false_positives": 9, "false_negatives": 66}
    rates = {"accuracy": 0.85, "precision": 0.76, "recall": 0.30, "false_alarm_rate": 0.02}
    outcome, risk = (np.repeat(x, list(counts.values())) for x in ([1, 0, 0, 1], [0.5, 0.2, 0.7, 0.4]))
    found = values(evaluate(outcome, risk))
    assert {name: found[name] for name in counts | rates} == approx(counts | rates, abs=0.005)
    assert values(evaluate(outcome, risk, threshold=0.3))["recall"] == 1


def test_hanley_mcneil_error_is_exact_for_exponential_scores():
    rng = np.random.default_rng(0)
    drawn = (rng.exponential(4, (50_000, 10, 1)) > rng.exponential(1, (50_000, 1, 40))).mean(axis=(1, 2))
    assert hanley_mcneil_error(4 / 5, 10, 40) == approx(drawn.std(), rel=0.01)


def test_the_two_intercepts_differ():
    found = values(evaluate([1] * 2 + [0] * 8 + [1] * 8 + [0] * 2, [0.2] * 10 + [0.5] * 10))
    assert found["calibration_slope"] == approx(2)
    assert found["calibration_intercept"] == approx(np.log(4))
    assert found["calibration_in_the_large"] == approx(np.log(2))


def test_predictions_of_zero_and_one_are_kept():
    found = values(evaluate([0, 1, 1], [0, 0.5, 1]))
    assert (found["n"], found["c_statistic"], found["brier"]) == approx((3, 1, 0.25 / 3))
    assert found["hosmer_lemeshow"] == approx(1)
    assert aic([0, 1, 1], [0, 0.5, 1], parameters=1) == approx(2 * np.log(2) + 2)


def test_a_certain_prediction_that_fails_leaves_the_slope_finite_and_lower():
    wrong = values(evaluate([*ROWS.outcome, 1], [*ROWS.smooth, 0]))
    assert 0 < wrong["calibration_slope"] < R["smooth"]["calibration_slope"][0]


LINE = {"calibration_slope", "calibration_intercept"}
RANKS = {"c_statistic", "c_statistic_hanley_mcneil"}
AGAINST_NULL = {"brier_skill", "nagelkerke_r2", "calibration_in_the_large"}


@pytest.mark.parametrize(
    ("outcome", "risk", "undefined"),
    [
        pytest.param([0, 0, 0], [0.1, 0.2, 0.6], LINE | RANKS | AGAINST_NULL | {"recall"}, id="no events"),
        pytest.param([1], [0.6], LINE | RANKS | AGAINST_NULL | {"false_alarm_rate"}, id="one row"),
        pytest.param([0, 1, 0, 0], [0.3] * 4, LINE | {"precision"}, id="constant risk"),
        pytest.param([0, 0, 1, 1], [0.1, 0.2, 0.6, 0.7], LINE, id="separation"),
        pytest.param([0, 0, 1, 1], [0.1, 0.6, 0.6, 0.7], LINE, id="separation but for a tie"),
    ],
)
def test_only_what_is_undefined_is_nan(outcome, risk, undefined):
    assert {name for name, value in values(evaluate(outcome, risk)).items() if np.isnan(value)} == undefined


def test_incomplete_rows_are_left_out():
    found = values(evaluate([0, 1, np.nan, 1], [0.2, 0.6, 0.5, np.nan]))
    assert (found["n"], found["brier"]) == approx((2, 0.1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 2], [0.1, 0.2]), "neither 0 nor 1"),
        (([0, 1], [10, 20]), "not percentages"),
        (([], []), "No row"),
        (([0, 1], [0.1, 0.2], 50), "threshold"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(CasemixError, match=message):
        evaluate(*arguments)


def test_weights_count_as_repeated_rows():
    outcome, risk = ROWS.outcome.to_numpy(), ROWS.smooth.to_numpy()
    weights = 1 + np.arange(len(ROWS)) % 3
    repeated = fit_to_outcome(outcome.repeat(weights), risk.repeat(weights))
    assert values(fit_to_outcome(outcome, risk, weights)) == approx(values(repeated))


@seeded
@given(samples)
def test_concordance_equals_scikit_learn(sample):
    outcome, score, weights = map(np.array, zip(*sample, strict=True))
    has_both = len(set(outcome[weights > 0])) == 2
    expected = roc_auc_score(outcome, score, sample_weight=weights) if has_both else np.nan
    assert concordance(outcome, score, weights) == approx(expected, nan_ok=True)


@seeded
@given(samples)
def test_any_risks_give_intervals_that_hold_their_value_and_no_warning(sample):
    outcome, risk, _ = zip(*sample, strict=True)
    for name, value, lower, upper in evaluate(outcome, risk) + compare(outcome, risk, risk[::-1]):
        assert not (value < lower or value > upper), name
