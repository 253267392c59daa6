"""casemix__published_terms: which of a model's terms the report shows, and their odds ratios."""

import numpy as np
import pytest

from support.risks import load_risks, reporting_consumer, simulate

pytestmark = pytest.mark.slow_on_postgres


def coefficient(model, term, odds_ratio, error=0.1, step=1, stratum="all", bounds=(None, None), points=None, scale=1):
    return (model, step, stratum, term, term.partition("=")[0], np.log(odds_ratio), error, *bounds, points, scale)


COEFFICIENTS = [
    coefficient("plain", "intercept", 99),
    coefficient("plain", "earlier", 99),
    coefficient("plain", "laps", 1.01, step=2),
    *(coefficient("plain", f"unit={n}", 20 + n, step=2) for n in range(3)),
    *(coefficient("plain", f"x{n}", 1 + n, step=2) for n in range(8)),
    coefficient("intervals", "wald", 4, scale=2),
    coefficient("intervals", "stored", 2, bounds=np.log([1.5, 3])),
    coefficient("intervals", "rare", 2, error=0.45, bounds=np.log([1.5, 3])),
    coefficient("intervals", "tiny_unit", 2, scale=1e-6),
    *(coefficient("strata", "even", ratio, stratum=str(n)) for n, ratio in enumerate([9, 2, 0.5, 3])),
    *(coefficient("strata", "odd", ratio, stratum=str(n)) for n, ratio in enumerate([9, 2, 3])),
    *(coefficient("points", f"p{n}", 2, points=n) for n in range(10)),
    coefficient("points", "base", 9),
]


@pytest.fixture(scope="module")
def terms(new_consumer, warehouse):
    consumer = reporting_consumer(new_consumer, warehouse)
    load_risks(consumer, {"plain": simulate(1, {"a": 10})}, casemix__coefficients=COEFFICIENTS)
    rows = consumer.build("--select", "casemix__published_terms").read("casemix__published_terms", "place")
    figures = ["odds_ratio", "odds_ratio_lower", "odds_ratio_upper"]
    return {name: own.set_index("term")[figures].astype(float) for name, own in rows.groupby("model_name")}


def test_scores_come_first_then_the_strongest_of_the_last_step_two_to_a_variable(terms):
    assert list(terms["plain"].index) == ["laps", "unit=2", "unit=1", "x7", "x6", "x5", "x4", "x3"]


def test_a_model_with_points_lists_them_all_and_nothing_else(terms):
    assert list(terms["points"].index) == [f"p{n}" for n in range(9, -1, -1)]


def test_odds_ratios_are_per_unit_and_a_wide_interval_is_withheld(terms):
    wanted = [2 * np.exp([0, -0.098, 0.098]), [2, 1.5, 3], [2, np.nan, np.nan], [np.nan] * 3]
    np.testing.assert_allclose(terms["intervals"].loc[["wald", "stored", "rare", "tiny_unit"]], wanted, rtol=1e-5)


def test_strata_give_a_median_and_no_interval(terms):
    np.testing.assert_allclose(terms["strata"].loc[["even", "odd"]], [[2.5, np.nan, np.nan], [3, np.nan, np.nan]])
