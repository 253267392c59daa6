import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.nonparametric.smoothers_lowess import lowess

from casemix.validation.calibration import smooth
from casemix.validation.calibration_tables import by_band, by_decile, curve, hosmer_lemeshow

pytestmark = pytest.mark.filterwarnings("error")

rng = np.random.default_rng(0)
RISK = rng.beta(0.5, 5, 3000)
OUTCOME = rng.binomial(1, RISK**0.8)


def test_the_curve_equals_statsmodels_on_skewed_risks():
    expected = lowess(OUTCOME, RISK, frac=1 / 4, it=0, delta=np.ptp(RISK) / 100, return_sorted=False)
    assert smooth(OUTCOME, RISK, at=RISK) == approx(expected, abs=1e-4)


def test_the_curve_counts_weights_as_repeated_rows():
    weights = 1 + 3 * OUTCOME
    assert smooth(OUTCOME, RISK, RISK, weights) == approx(smooth(OUTCOME.repeat(weights), RISK.repeat(weights), RISK))


def test_the_curve_stops_short_of_the_highest_risks():
    assert 0.4 < curve(OUTCOME, RISK).index.max() <= np.sort(RISK)[-10]


def test_deciles_have_exact_intervals():
    table = by_decile(OUTCOME, RISK)
    order = np.argsort(RISK).reshape(10, -1)
    assert list(table.index) == [str(k) for k in range(1, 11)]
    assert table.expected.tolist() == approx(RISK[order].sum(axis=1))
    for row, rows in zip(table.itertuples(), order, strict=True):
        exact = stats.binomtest(OUTCOME[rows].sum(), len(rows)).proportion_ci(method="exact")
        assert (row.lower_bound, row.upper_bound) == approx(exact)


def test_a_band_includes_its_lower_end_and_the_last_its_upper():
    table = by_band(np.array([0, 0, 1, 1]), np.array([0, 0.01, 0.9, 1]))
    assert table.n.to_dict() == {"0-0.01": 1, "0.01-0.02": 1, "0.02-1": 2}


@pytest.mark.parametrize("tabulate", [by_decile, by_band])
def test_small_groups_merge_and_lose_no_row(tabulate):
    assert tabulate(OUTCOME, RISK).events.min() < 5
    table = tabulate(OUTCOME, RISK, min_count=5)
    assert min(table.events.min(), (table.n - table.events).min()) >= 5
    assert table[["n", "events", "expected"]].sum().tolist() == approx([len(RISK), OUTCOME.sum(), RISK.sum()])


def test_hosmer_lemeshow_loses_two_degrees_of_freedom_in_sample():
    statistic, p = hosmer_lemeshow(OUTCOME[:300], RISK[:300], in_sample=True)
    assert stats.chi2.isf(p, 8) == approx(statistic)
