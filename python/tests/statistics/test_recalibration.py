import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit

from casemix.errors import CannotFit
from casemix.fitting.fitted import INTERCEPT, Fit
from casemix.validation.recalibration import recalibrate

FIT = Fit(
    pd.DataFrame(
        [
            (0, "all", INTERCEPT, None, -3.0, 0.1),
            (1, "heart", INTERCEPT, None, -1.0, 0.1),
            (1, "heart", "x", None, 2.0, 0.1),
            (1, "lung", INTERCEPT, None, -2.0, 0.1),
            (1, "lung", "x", None, 1.0, 0.1),
        ],
        columns=["step", "stratum", "term", "level", "estimate", "std_error"],
    )
)
X = np.random.default_rng(0).normal(size=500)


def log_odds(fit):
    _, a, b, c, d = fit.coefficients.estimate
    return np.r_[a + b * X, c + d * X]


OLD = log_odds(FIT)
OUTCOME = np.random.default_rng(1).binomial(1, expit(0.5 + 0.6 * OLD))


def test_a_new_intercept_makes_expected_equal_observed_and_changes_no_slope():
    new = recalibrate(FIT, 1, OUTCOME, OLD, slope=False)
    assert expit(log_odds(new)).sum() == approx(OUTCOME.sum())
    assert np.ptp(log_odds(new) - OLD) == approx(0)
    assert new.coefficients.std_error.isna().tolist() == [False, True, False, True, False]


def test_a_new_slope_gives_the_risks_of_a_regression_on_the_old_log_odds():
    new = recalibrate(FIT, 1, np.r_[OUTCOME, 1], np.r_[OLD, np.nan], slope=True)
    assert log_odds(new) == approx(sm.Logit(OUTCOME, sm.add_constant(OLD)).fit(disp=0).fittedvalues)
    assert new.coefficients.estimate[0] == -3
    assert "1,000" not in new.notes[-1], "the report prints the notes, and gives no count"
    assert log_odds(FIT) == approx(OLD)


@pytest.mark.parametrize(("outcome", "message"), [(0 * OUTCOME, "needs 10 deaths"), (1 - OUTCOME, "no positive")])
def test_outcomes_that_cannot_recalibrate_are_refused(outcome, message):
    with pytest.raises(CannotFit, match=message):
        recalibrate(FIT, 1, outcome, OLD, slope=True)
