import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit

from casemix.fitting.logistic import regress
from tests.statistics.cohorts import R_RESULTS, draw, statsmodels_fit

layouts = pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])


def assert_equal_fits(found, estimates, errors):
    assert_allclose(found.estimates, estimates, rtol=1e-6)
    assert_allclose(np.sqrt(found.covariance.diagonal()), errors, rtol=1e-6)


@layouts
def test_badly_scaled_columns_equal_statsmodels(layout):
    random = np.random.default_rng(0)
    age, laps = random.uniform(18, 95, 3000), random.gamma(2, 15, 3000)
    x = np.column_stack([age**2, laps, age**2 * laps, age**6 / 1e4, random.normal(0, 1e-4, 3000)])
    y = draw(random, -5 + age**2 / 4000 + laps / 30)
    scale = np.r_[1, x.std(axis=0)]
    expected = statsmodels_fit(y, x / scale[1:])
    found = regress(layout(x), y, np.ones(3000))
    assert not found.separated
    assert_equal_fits(found, expected.params / scale, expected.bse / scale)


@layouts
@pytest.mark.parametrize("kind", ["quasi", "complete"])
def test_separation_equals_logistf(kind, layout):
    expected = R_RESULTS[kind]
    y, *x = np.array(list(expected["rows"].values()), dtype=float)
    x = np.column_stack(x)
    found = regress(layout(x), y, np.ones(len(y)))
    assert found.separated
    assert_equal_fits(found, expected["estimate"], expected["std_error"])
    assert expit(found.log_odds(x)).sum() == pytest.approx(y.sum())


@pytest.mark.parametrize("far", [3, 1e4])
def test_slow_convergence_is_not_separation(far):
    x = np.r_[np.linspace(-1, 1, 200), far]
    y = x > 0
    y[[99, 100]] = True, False
    found = regress(x[:, None], y, np.ones(201))
    assert not found.separated
    with np.errstate(over="ignore"):
        assert found.estimates[1] == pytest.approx(statsmodels_fit(y, x).params[1], rel=1e-6)


@layouts
def test_constant_and_collinear_columns_are_dropped_in_order(layout):
    random = np.random.default_rng(1)
    a, b = random.normal(size=(2, 500))
    y = draw(random, a - b)
    found = regress(layout(np.column_stack([np.full(500, 0.1), a, 0 * a, b, 3 * a - b + 7])), y, np.ones(500))
    assert found.used.tolist() == [False, True, False, True, False]
    assert_allclose(found.estimates[[0, 2, 4]], statsmodels_fit(y, a, b).params, rtol=1e-6)


@pytest.mark.parametrize("start", [[0.1, 0.9], [40.0, -300.0]])
def test_a_start_near_or_far_changes_nothing(start):
    random = np.random.default_rng(2)
    x = random.normal(size=(300, 1))
    y = draw(random, x[:, 0])
    assert_allclose(regress(x, y, np.ones(300), np.array(start)).estimates, statsmodels_fit(y, x).params, rtol=1e-6)
