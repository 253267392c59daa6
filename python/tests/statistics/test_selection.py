from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec, Step, Term
from casemix.validation.metrics import concordance
from tests.statistics.cohorts import by_name, cohort_of, draw, flags_of, learner_of, statsmodels_fit
from tests.statistics.plain_stepwise import plain_stepwise

FLAGS = Term("flags", "flags", candidate=True)


def kept(fit):
    table = fit.coefficients
    return set(table["level"][table["term"] == "flags"])


def stepwise_fit(cohort, *forced, **options):
    return learner_of(cohort, *forced, FLAGS, selection={"method": "stepwise", **options}).fit()


def counted(**groups):
    """Flags that share no row, each with its (rows, events), and 2,000 rows with 200 events and no flag."""
    counts = [*groups.values(), (2000, 200)]
    outcome = np.concatenate([np.arange(rows) < events for rows, events in counts])
    table = np.eye(len(counts))[:, :-1].repeat([rows for rows, _ in counts], axis=0)
    return cohort_of(outcome, {"flags": flags_of(table, [name.replace("_", " ") for name in groups])})


@pytest.mark.parametrize(
    ("seed", "enter", "stay", "width"), [(0, 0.05, 0.05, 12), (1, 0.2, 0.2, 45), (2, 0.3, 0.1, 12)]
)
def test_stepwise_equals_plain_statsmodels(seed, enter, stay, width):
    random = np.random.default_rng(seed)
    age, flags = random.normal(size=2000), random.random((2000, width)) < 0.1
    # A stand-in for two others, which enters first and must leave again.
    flags[:, 0] = flags[:, 1] | flags[:, 2] | (random.random(2000) < 0.03)
    outcome = draw(random, -2 + age + flags[:, 1:6] @ [1.6, 1.5, -0.7, 0.4, 0.3])
    expected = plain_stepwise(outcome * 1.0, age, flags * 1.0, enter, stay)
    fit = stepwise_fit(cohort_of(outcome, {"flags": flags_of(flags)}, age=age), "age", enter=enter, stay=stay)
    assert {1, 2} <= set(expected)
    assert kept(fit) == {f"f{j}" for j in expected}


def test_points_are_those_planted_and_share_one_slope():
    random = np.random.default_rng(3)
    age, flags = random.normal(size=40_000), random.random((40_000, 8)) < 0.1
    points = np.array([1, 2, 4, -2])
    outcome = draw(random, -2 + age + 0.5 * flags[:, :4] @ points)
    fit = stepwise_fit(cohort_of(outcome, {"flags": flags_of(flags)}, age=age), "age", points=True, enter=0.001)
    expected = statsmodels_fit(outcome, age, flags[:, :4] @ points)
    assert by_name(fit, "points").dropna().to_dict() == {"f0": 1, "f1": 2, "f2": 4, "f3": -2}
    assert_allclose(by_name(fit), [*expected.params[:2], *expected.params[2] * points], rtol=1e-6)
    assert_allclose(by_name(fit, "std_error")[2:], expected.bse[2] * abs(points), rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "dropped"),
    [
        ({}, set()),
        ({"min_rows": 10}, {"rare"}),
        ({"min_events": 11}, {"rare", "safe", "graft elective"}),
        ({"min_rows_per_month": 3}, {"rare", "graft elective", "graft emergent"}),
        ({"drop_negative": True}, {"safe"}),
        ({"points": True}, {"rare"}),
        ({"events_per_candidate": 200}, {"rare", "safe", "graft elective"}),
    ],
)
def test_each_rule_drops_what_it_should(options, dropped):
    cohort = counted(rare=(6, 4), safe=(400, 10), graft_elective=(20, 10), graft_emergent=(20, 16))
    assert kept(stepwise_fit(cohort, **options)) == set(cohort.items["flags"].names) - dropped


@pytest.mark.parametrize(("months", "expected"), [(20, {"graft"}), (21, set())])
def test_one_a_month_counts_the_months_spanned(months, expected):
    cohort = counted(graft=(20, 10))
    cohort = replace(cohort, month=24_000.0 + (months - 1) * (np.arange(len(cohort)) % 2))
    assert kept(stepwise_fit(cohort, min_rows_per_month=1)) == expected


@pytest.mark.parametrize(("needed", "expected"), [(3, {"graft elective", "graft emergent"}), (4, set())])
def test_an_index_procedure_is_counted_over_its_urgencies(needed, expected):
    cohort = counted(graft_elective=(20, 10), graft_emergent=(20, 16))
    cohort = replace(cohort, items={"index_procedures": cohort.items["flags"]})
    selection = {"method": "stepwise", "min_rows_per_month": needed}
    fit = learner_of(cohort, replace(FLAGS, name="index_procedures", variants_after=" "), selection=selection).fit()
    assert set(fit.coefficients["level"].dropna()) == expected


def test_the_unadjusted_screen_is_pearsons_test():
    cohort = counted(weak=(100, 17))
    p = chi2_contingency([[17, 83], [200, 1800]], correction=False).pvalue
    assert kept(stepwise_fit(cohort, screen="chi_squared", screen_p=p * 1.0001)) == {"weak"}
    assert kept(stepwise_fit(cohort, screen="chi_squared", screen_p=p * 0.9999)) == set()


def test_the_adjusted_screen_sees_an_effect_that_age_hides():
    counts = {(0, 0): (1000, 50), (0, 1): (900, 135), (1, 0): (1000, 300), (1, 1): (100, 50)}
    outcome = np.concatenate([np.arange(rows) < events for rows, events in counts.values()])
    old, flag = np.repeat(list(counts), [rows for rows, _ in counts.values()], axis=0).T
    cohort = cohort_of(outcome, {"flags": flags_of(flag[:, None])}, old=old)
    assert kept(stepwise_fit(cohort, "old", screen="adjusted", screen_p=0.2)) == {"f0"}
    assert kept(stepwise_fit(cohort, "old", screen="chi_squared", screen_p=0.2)) == set()


def test_a_candidate_without_events_does_not_stop_the_search():
    # The first has the best score test and fails Wald's; the second is plain even under Firth's penalty.
    assert kept(stepwise_fit(counted(few=(55, 0), weak=(100, 17)))) == {"weak"}
    assert kept(stepwise_fit(counted(many=(500, 0), weak=(100, 17)))) == {"many", "weak"}


@pytest.mark.parametrize("method", ["stepwise", "information_gain", "forward_c"])
def test_a_group_stays_whole_and_a_candidate_never_measured_goes(method):
    random = np.random.default_rng(4)
    age, noise = random.normal(size=(2, 1500))
    site = random.choice(list("abc"), 1500)
    cohort = cohort_of(draw(random, -1 + age + 1.5 * (site == "b")), age=age, noise=noise, site=site, bmi=np.nan)
    terms = [Term(name, group="spline", candidate=True) for name in ("age", "noise")]
    terms += [Term("site", "category", candidate=True), Term("bmi", candidate=True)]
    fit = learner_of(cohort, *terms, selection={"method": method}).fit()
    assert set(by_name(fit).index) == {"intercept", "age", "noise", "a", "b", "c"}


@pytest.mark.parametrize("kind", ["number", "category", "half missing"])
def test_information_gain_equals_scikit_learns(kind):
    random = np.random.default_rng(5)
    cell = np.arange(1000) // 100
    outcome = draw(random, cell / 4 - 2)
    x, bits = np.exp(np.arange(1000) / 100), mutual_info_score(cell, outcome) / np.log(2)
    if kind == "half missing":
        x, outcome, bits = np.r_[x, np.full(1000, np.nan)], np.r_[outcome, np.zeros(1000)], bits / 2
    term = Term("x", "category" if kind == "category" else "number", candidate=True)
    cohort = cohort_of(outcome, x=cell.astype(str) if kind == "category" else x)
    for min_gain, is_kept in (bits * 0.999, True), (bits * 1.001, False):
        fit = learner_of(cohort, term, selection={"method": "information_gain", "min_gain": min_gain}).fit()
        assert ("x" in set(fit.coefficients["term"])) == is_kept


@pytest.mark.parametrize("method", ["stepwise", "information_gain", "forward_c"])
def test_noise_is_mostly_refused_and_predicts_nothing_held_out(method):
    random = np.random.default_rng(6)
    cohort = cohort_of(random.random(8000) < 0.2, {"flags": flags_of(random.random((8000, 30)) < 0.2)})
    learner, training = learner_of(cohort, FLAGS, selection={"method": method}), np.arange(8000) < 2000
    fit = learner.fit(training)
    assert len(kept(fit)) < 10
    scores = learner.log_odds(fit)[1]
    assert concordance(cohort.outcome[~training], scores[~training]) == pytest.approx(0.5, abs=0.03)


def test_cumulative_steps_keep_what_was_kept_and_fit_those_who_reached_them():
    random = np.random.default_rng(7)
    age, apgar = random.normal(size=(2, 3000))
    outcome = draw(random, -3 + age - apgar)
    operated = random.random(3000) < 0.7
    flags = np.column_stack([age > 1, np.zeros(3000)])
    cohort = cohort_of(outcome, {"flags": flags_of(flags)}, blank=0, apgar=np.where(operated, apgar, np.nan))
    cohort = replace(cohort, reached={3: operated, 4: operated & ~outcome, 5: np.zeros(3000, dtype=bool)})
    own = [Term("blank", candidate=True)], [FLAGS], [Term("apgar", candidate=True)], [], []
    steps = (
        Step(tuple(terms), number, selection={"method": "forward_c"}, cumulative=True)
        for number, terms in enumerate(own, start=1)
    )
    learner = Learner(Spec("course", tuple(steps)), cohort)
    fit = learner.fit()
    assert fit.coefficients.groupby("step")["term"].agg(list).to_dict() == {
        1: ["intercept"],
        2: ["intercept", "flags"],
        3: ["intercept", "flags", "apgar"],
    }
    assert [warning[:18] for warning in fit.warnings] == ["Step 4: Not fitted"]
    scores = learner.log_odds(fit)
    expected = statsmodels_fit(outcome[operated], flags[operated, 0], apgar[operated])
    assert_allclose(scores[3][operated], expected.fittedvalues, atol=1e-6)
    assert np.isnan(scores[3][~operated]).all()
    assert np.isnan(scores[5]).all()


def test_a_later_step_does_not_take_back_what_an_earlier_one_refused():
    cohort = counted(strong=(100, 50), idle=(100, 10))
    steps = Step((FLAGS,), 1, selection={"method": "stepwise"}), Step((), 2, cumulative=True)
    table = Learner(Spec("course", steps), cohort).fit().coefficients
    assert table["level"][table["step"] == 2].tolist() == [None, "strong"]
