"""The user's own specs, and what is said of a mistake in one."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

from casemix.commands.modelling import ALL_DATES, fit_models
from casemix.errors import CasemixError
from casemix.warehouse.project import Project
from support.consumer import table

pytestmark = pytest.mark.slow_on_postgres

SIZE = 4_000
MODELS = {
    "readmission": {
        "population": "age_years >= 40",
        "outcome": "Readmitted",
        "terms": [
            "frailty",
            {"number": "Prior visits"},
            {"category": "unit"},
            {"spline": "age_years", "knots": 3},
            {"product": ["age_years", "Prior visits"]},
        ],
    },
    "by_unit": {"outcome": "Readmitted", "strata": {"column": "unit", "min_events": 50}, "terms": ["age_years"]},
    "selected": {
        "outcome": "Readmitted",
        "terms": [{"number": ["Prior visits", "noise"]}, {"flags": "frailty"}, {"number": "age_years", "keep": True}],
        "selection": {"method": "stepwise", "enter": 0.001},
    },
    "imputed": {"outcome": "Readmitted", "terms": ["age_years", "pulse"], "imputation": "chained", "scale": True},
    "kp_readmission": {"extends": "kp_inpatient", "outcome": "Readmitted", "drop_terms": ["sex"]},
}


@pytest.fixture(scope="module")
def stays():
    rng = np.random.default_rng(5)
    rows = pd.DataFrame(
        {
            "encounter_id": np.arange(SIZE).astype(str),
            "age_years": rng.integers(20, 95, SIZE),
            "sex": rng.choice(["F", "M"], SIZE),
            "visits": rng.poisson(1.5, SIZE),
            "unit": rng.choice(["east", "west", "north"], SIZE, p=[0.5, 0.3, 0.2]),
            "noise": rng.normal(size=SIZE),
            "pulse": np.where(rng.random(SIZE) < 0.2, np.nan, rng.normal(80, 10, SIZE)),
            "falls": rng.random(SIZE) < 0.2,
        }
    )
    log_odds = -3 + 0.015 * rows["age_years"] + 0.4 * rows["visits"] + rows["falls"] + 0.5 * (rows["unit"] == "west")
    return rows.assign(frailty=2.0 * rows["falls"], readmitted=(rng.random(SIZE) < expit(log_odds)).astype(int))


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse, stays):
    encounters = stays.drop(columns=["falls", "frailty", "visits"]).assign(
        prior_visits=stays["visits"].astype(str), readmitted=stays["readmitted"].map({0: "No", 1: "Yes"})
    )
    diagnoses = stays[["encounter_id"]].assign(
        code=np.where(stays["falls"], "R29.6", "I10"), code_system="icd10", is_principal=False
    )
    tables = {
        "encounters": encounters,
        "diagnoses": diagnoses,
        "code_sets": table("code_set,code_system,prefix,category,weight\nfrailty,icd10,R296,falls,2"),
    }
    passthrough = ["Readmitted", "Prior visits", "unit", "noise", "pulse"]
    consumer = new_consumer(warehouse, tables, casemix_models=MODELS, casemix_passthrough=passthrough)
    result = consumer.casemix("fit", *MODELS)
    assert result.status == 0, result.output
    return consumer.build("--select", "+casemix_fitted_models", "casemix_validations", "tag:casemix_risk")


@pytest.fixture(scope="module")
def coefficients(consumer):
    return consumer.read("casemix__coefficients").set_index(["model_name", "stratum", "term"]).sort_index()


@pytest.fixture(scope="module")
def risks(consumer, stays):
    return {
        name: rows.set_index("encounter_id").loc[stays["encounter_id"]]
        for name, rows in consumer.read("casemix__mortality_risk").groupby("model_name")
    }


def test_estimates_and_risks_equal_those_of_statsmodels(coefficients, risks, stays):
    population = stays.query("age_years >= 40")
    knots = np.percentile(population["age_years"], [10, 50, 90]).tolist()
    # Any basis of the natural cubic spline gives the same risks, and the same estimates of the other terms.
    spline = f"cr(age_years, knots={knots[1:2]}, lower_bound={knots[0]}, upper_bound={knots[2]}, constraints='center')"
    reference = smf.logit(f"readmitted ~ frailty + visits + unit + age_years:visits + {spline}", population).fit(
        disp=0, tol=1e-12
    )
    ours = coefficients.loc["readmission", "all"].loc[
        ["frailty", "Prior visits", "unit=west", "age_years_x_Prior visits"]
    ]
    theirs = ["frailty", "visits", "unit[T.west]", "age_years:visits"]
    np.testing.assert_allclose(ours["estimate"], reference.params[theirs], atol=1e-6)
    np.testing.assert_allclose(ours["std_error"], reference.bse[theirs], atol=1e-6)
    np.testing.assert_allclose(risks["readmission"]["predicted_risk"].dropna(), reference.predict(), atol=1e-8)
    assert set(risks["readmission"]["status"]) == {"scored", "outside_population"}


def test_each_stratum_has_its_own_fit(coefficients, stays):
    for unit, rows in stays.groupby("unit"):
        reference = smf.logit("readmitted ~ age_years", rows).fit(disp=0).params
        np.testing.assert_allclose(
            coefficients.loc["by_unit", unit].loc[["intercept", "age_years"], "estimate"], reference, atol=1e-6
        )


def test_selection_keeps_the_planted_terms(coefficients):
    assert set(coefficients.loc["selected", "all"].index) == {"intercept", "age_years", "Prior visits", "frailty=falls"}


def test_scoring_fills_a_missing_value_from_the_seed(coefficients, risks, stays):
    terms = coefficients.loc["imputed", "all"]
    values = stays[["age_years", "pulse"]].fillna(terms["fill"]).assign(intercept=1)
    log_odds = ((values - terms["center"]) / terms["scale"] * terms["estimate"]).sum(axis=1)
    np.testing.assert_allclose(risks["imputed"]["predicted_risk"], expit(log_odds), atol=1e-9)
    assert terms.loc["pulse", "fill"] == pytest.approx(80, abs=1)
    least, greatest = terms.loc["pulse", "center"], terms.loc["pulse", ["center", "scale"]].sum()
    assert least % 10 == greatest % 10 == 0, "the bounds of the scale must be no patient's values"
    assert least <= stays["pulse"].min() and stays["pulse"].max() <= greatest


def test_a_shipped_model_with_another_outcome(coefficients, risks, stays):
    assert risks["kp_readmission"]["observed"].tolist() == stays["readmitted"].tolist()
    variables = set(coefficients.loc["kp_readmission", "variable"])
    assert "age_squared_spline_3" in variables
    assert not variables & {"sex", "laps"}


OUTCOME = {"outcome": "died_in_hospital"}
MISTAKES = [
    (OUTCOME | {"terms": [{"flags": "prior_diagnoses", "within_days": -5}]}, "within_days: .* greater than 0"),
    (OUTCOME | {"terms": [{"flags": "index_procedures", "characters": {"CCI": 5}}]}, 'characters: "CCI" is not known'),
    ({"term": ["age_years"]}, 'mine: "term" is not known'),
    ({"terms": ["age_years"]}, "mine: outcome is missing"),
    (OUTCOME, "mine: terms is missing"),
    (OUTCOME | {"terms": "age_years"}, "mine: terms must be a list"),
    (OUTCOME | {"terms": ["agee"]}, 'terms: "agee" is not known'),
    (OUTCOME | {"terms": [{"splines": "age_years"}]}, "splines: a term has exactly one of"),
    (OUTCOME | {"terms": [{"spline": "age_years", "knots": 2}]}, 'knots: "2" is not known'),
    (OUTCOME | {"terms": [{"number": "sex"}]}, "sex is text"),
    (OUTCOME | {"terms": ["age_years", "age_years"]}, "is there twice"),
    (OUTCOME | {"terms": ["patient_id"]}, "terms: patient_id would put identifiers"),
    (OUTCOME | {"terms": [{"number": "age_years", "by": "patient_id"}]}, "patient_id would put identifiers"),
    ({"extends": "kp_inpatient", "strata": "encounter_id"}, "strata: encounter_id would put identifiers"),
    ({"extends": "kp_inpatients"}, 'extends: "kp_inpatients" is not known'),
    ({"extends": "mine"}, "extends leads back"),
    ({"extends": "kp_inpatient", "outcome": "readmitted"}, 'outcome: "readmitted" is not known.*casemix_passthrough'),
    (
        {"extends": "kp_inpatient", "outcome": {"death_within_days": "month", "of": "admitted_at"}},
        "death_within_days must be a number",
    ),
    ({"extends": "kp_inpatient", "strata": "ward"}, 'strata: "ward" is not known'),
    ({"extends": "kp_inpatient", "drop_terms": ["lapse"]}, 'drop_terms: "lapse" is not known'),
    ({"extends": "kp_inpatient", "selection": "lasso"}, 'method: "lasso" is not known'),
    ({"extends": "pediatric_1y", "selection": {"min_deaths": 5}}, 'selection: "min_deaths" is not known'),
    ({"extends": "kp_inpatient", "min_events": "few"}, "min_events must be a number"),
    ({"extends": "kp_inpatient", "holdout": 1}, "holdout must be"),
    ({"extends": "kp_inpatient", "population": "agee > 3"}, "population"),
    ({"extends": "kp_inpatient", "exclude": {"old": "age_years >"}}, "exclude: old"),
]


def test_a_mistake_is_refused_with_its_key_named(new_consumer):
    consumer = new_consumer("duckdb", {"encounters": table("encounter_id,age_years,died_in_hospital\na,70,1")})
    consumer.build("--select", "+tag:casemix_scores")
    with Project(consumer.folder) as project:
        for spec, message in MISTAKES:
            project.config.cli_vars["casemix_models"] = {"mine": spec}
            with pytest.raises(CasemixError, match=message):
                fit_models(project, ["mine"], ALL_DATES)
