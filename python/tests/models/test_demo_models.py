"""The shipped models of stays, on simulated hospitals whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from casemix.demo.hospitals import VARIABLES, simulate
from casemix.fitting.learner import Learner
from casemix.storage.models import ModelStore
from casemix.warehouse.cohorts import read_data
from casemix.warehouse.project import Project

pytestmark = pytest.mark.slow_on_postgres

MODELS = ["kp_inpatient", "pooled_inpatient", "kp_pimr", "pimr_local", "pediatric_1y", "ami_30d"]


@pytest.fixture(scope="module")
def tables():
    return simulate(30_000)


@pytest.fixture(scope="module")
def fitted(new_consumer, warehouse, tables):
    inputs = {name: frame for name, frame in tables.items() if name != "truth"}
    consumer = new_consumer(warehouse, inputs, **VARIABLES)
    result = consumer.casemix("fit")
    assert result.status == 0, result.output
    return consumer.build(
        "--select", "+casemix_fitted_models", "casemix_validations", "tag:casemix_risk", "--warn-error"
    )


@pytest.fixture(scope="module")
def risks(fitted):
    return fitted.read("casemix__mortality_risk")


def test_scores_equal_the_planted_ones(fitted, tables):
    scores = ["charlson_index", "laps", "pimr"]
    planted = tables["truth"].set_index("encounter_id").sort_index()[scores]
    pd.testing.assert_frame_equal(
        fitted.read("casemix__encounter_scores", "encounter_id")[scores],
        planted,
        check_dtype=False,
        check_index_type=False,
    )


def test_every_stay_has_one_row_for_each_model_and_a_risk_just_when_scored(risks, tables):
    assert (
        risks.groupby("model_name")["encounter_id"]
        .agg(["size", "nunique"])
        .loc[MODELS]
        .eq(len(tables["encounters"]))
        .all(axis=None)
    )
    assert ((risks["status"] == "scored") == risks["predicted_risk"].notna()).all()
    assert set(risks.query("model_name == 'kp_inpatient'")["status"]) == {"scored", "under_18"}


@pytest.mark.parametrize("name", MODELS)
def test_sql_gives_the_risks_that_were_fitted(fitted, risks, name):
    model = ModelStore.read(fitted.folder / "seeds/casemix").in_use({})[name]
    with Project(fitted.folder) as project:
        data = read_data(project, model.spec)
    in_python = expit(Learner(data.spec, data.cohort).log_odds(model.fit)[1])
    in_sql = risks.query("model_name == @name and status == 'scored' and observed.notna()")["predicted_risk"]
    np.testing.assert_allclose(np.sort(in_sql), np.sort(in_python), rtol=0, atol=1e-9)


def test_contributions_add_up_to_the_log_odds(fitted):
    gaps = fitted.query("""
        select
            risks.model_name,
            max(abs(total - ln(predicted_risk / (1 - predicted_risk)))) as gap,
            count(*) - count(total) as missing
        from casemix__mortality_risk as risks
        left join (
            select encounter_id, model_name, sum(contribution) as total from casemix__risk_contributions group by 1, 2
        ) as sums on risks.encounter_id = sums.encounter_id and risks.model_name = sums.model_name
        where status = 'scored'
        group by 1
    """)
    assert set(gaps["model_name"]) == {*MODELS, "pooled_30d"}
    assert gaps["gap"].max() < 1e-9
    assert gaps["missing"].sum() == 0
