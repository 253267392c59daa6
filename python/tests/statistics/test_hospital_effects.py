import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit

from casemix.fitting import hospitals
from casemix.fitting.ridge import Part, ridge
from casemix.fitting.spec import Term
from support.networks import CHRONIC, patients, true_ratios
from tests.statistics.cohorts import cohort_of, learner_of

LME4 = json.loads(Path(__file__).with_name("hospitals_reference.json").read_text())


def mixed_model(cells):
    """The fixed estimates, the hospitals' effects and their spread."""
    cells = pd.DataFrame(cells)
    z = sparse.csr_array(np.c_[np.ones(len(cells)), cells[["age", "emergent"]], np.eye(40)[cells["hospital"]]])
    third = Part(
        sparse.vstack([z, z]), np.repeat([1, 0], len(cells)), np.r_[cells["deaths"], cells.eval("stays - deaths")] / 3
    )
    is_hospital = np.arange(43) >= 3
    beta, penalty = ridge([third] * 3, np.where(is_hospital, 0.3**-2, 0.01), np.zeros(43, int), is_hospital)
    return beta[:3], beta[3:], penalty[-1] ** -0.5


@pytest.mark.parametrize("name", LME4)
def test_without_their_floor_the_effects_are_those_of_lme4(name, monkeypatch):
    monkeypatch.setattr(hospitals, "LEAST_SPREAD", 0)
    estimates, effects, spread = mixed_model(LME4[name]["cells"])
    assert spread == pytest.approx(LME4[name]["spread"], rel=0.03)
    assert_allclose(effects, LME4[name]["effects"], atol=0.02)
    assert_allclose(estimates, LME4[name]["estimates"], atol=0.02)


def test_the_spread_has_a_floor():
    assert LME4["narrow"]["spread"] < 0.2
    assert mixed_model(LME4["narrow"]["cells"])[2] == pytest.approx(0.3)


def specialists_error(seed, odds, hospital_effects):
    rows = patients(seed, ["specialist"], hospitals=40, size=3000, odds={"specialist": odds})
    variables = {name: rows[name].astype(float) for name in ["age_years", *CHRONIC]}
    levels = {"system": rows["code"].str[0], "group": rows["code"], "code": rows["code"]}
    cohort = cohort_of(rows["dies"], admission_type=rows["admission_type"], **levels, **variables)
    cohort = replace(cohort, facility=pd.Categorical(rows["facility_id"]))
    terms = *variables, Term("admission_type", "category"), *(Term(name, "category", shrink=True) for name in levels)
    learner = learner_of(cohort, *terms, hospital_effects=hospital_effects)
    fit = learner.fit()
    rows["fitted"] = expit(learner.log_odds(fit)[1])
    assert rows["fitted"].sum() == pytest.approx(rows["dies"].sum())
    assert "specialist" not in fit.coefficients["level"].tolist()
    return true_ratios(rows, risk="fitted")["specialist"] / true_ratios(rows)["specialist"]


@pytest.mark.parametrize("odds", [1, 2])
def test_the_only_hospital_that_differs_is_not_its_own_yardstick(odds):
    errors = [specialists_error(seed, odds, True) for seed in range(12)]
    print(np.mean(errors))
    assert np.mean(errors) == pytest.approx(1, abs=0.08)


def test_without_hospital_effects_it_is():
    assert specialists_error(0, 2, False) < 0.75
