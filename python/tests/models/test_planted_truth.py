"""`casemix demo` finds what its simulator planted."""

import duckdb
import numpy as np
import pytest
from scipy.special import expit, logit

from casemix.demo import truth
from support.consumer import casemix

# kp_inpatient's own form, without the products and splines that the simulator does not plant.
PLAIN = """
casemix_models:
  plain:
    extends: kp_inpatient
    terms: [age_squared, sex, admission_type, laps, charlson_index, pimr, facility_id]
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    result = casemix("demo", "--out", folder, "--encounters", 100_000, "--vars", PLAIN)
    assert result.status == 0, result.output
    assert result.output.strip().endswith("report.html")
    return folder


@pytest.fixture(scope="module")
def query(out):
    def run(sql):
        with duckdb.connect(out / "casemix.duckdb") as database:
            return database.sql(sql.replace("TRUTH", f"'{out}/demo_inputs/truth.parquet'")).df()

    return run


def test_every_shipped_model_is_fitted(query):
    assert query("select * from casemix__models")["is_active"].tolist() == [True] * 10


def test_the_planted_coefficients_are_recovered(query):
    terms = query("""
        select * from casemix__coefficients
        where model_name = 'plain' and stratum not like 'pooled%' and std_error > 0
    """)
    planted = truth.COEFFICIENTS | {"pimr": truth.PER_PIMR_POINT}
    # A stratum's reference is its commonest level, which turns the sign of the other.
    opposite = {"sex=female": "sex=male", "admission_type=elective": "admission_type=emergent"}
    terms = terms.assign(
        estimate=terms["estimate"].mask(terms["term"].isin(opposite), -terms["estimate"]),
        term=terms["term"].replace(opposite),
    )
    for term, effect in planted.items():
        rows = terms.query("term == @term")
        weights = rows["std_error"] ** -2
        error = weights.sum() ** -0.5
        assert np.average(rows["estimate"], weights=weights) == pytest.approx(effect, abs=3.5 * error), term
        assert error < effect / 4


def test_kp_risks_are_near_the_true_ones_and_hospital_effects_are_recovered(query):
    stays = query("""
        select * from casemix__mortality_risk join TRUTH using (encounter_id)
        where model_name = 'kp_inpatient' and status = 'scored'
    """)
    effects = {name: effect for name, (_, effect) in truth.HOSPITALS.items()}
    stays["average_care"] = expit(logit(stays["risk"]) - stays["facility_id"].map(effects))
    assert np.corrcoef(logit(stays["predicted_risk"]), logit(stays["average_care"]))[0, 1] > 0.88

    totals = stays.groupby("facility_id")[["risk", "average_care"]].sum()
    true_ratios = totals["risk"] / totals["average_care"] * totals["average_care"].sum() / totals["risk"].sum()
    found = query(
        "select * from casemix__facility_mortality where model_name = 'kp_inpatient' and period_grain = 'all'"
    ).set_index("facility_id")
    z = np.log(found["ratio"] / true_ratios) * np.sqrt(found["observed"])
    assert len(z) == 12
    assert z.abs().max() < 3.5
    assert (found["ratio"].idxmax(), found["ratio"].idxmin()) == ("Dogwood Regional", "Fir Valley")


def test_pimr_adds_to_the_kp_risk_and_its_derivation_finds_the_planted_procedures(query):
    gain = query("""
        select * from casemix__model_metrics
        where model_name = 'kp_pimr' and method = 'split' and subgroup = 'overall'
    """).set_index("metric")
    assert (gain.loc[["c_statistic_gain", "idi"], "lower_bound"] > 0).all()
    assert "nri" in gain.index

    points = query(
        "select * from casemix__coefficients where model_name = 'pimr_local' and points is not null"
    ).set_index("level")["points"]
    ventilation, drainage, shock = (points[f"cci:{rubric} emergent"] for rubric in ("1GZ31", "1OT52", "1HZ09"))
    assert ventilation >= shock > drainage > 0
    assert ventilation / drainage == pytest.approx(5 / 2, abs=1)
    assert "cci:1ZZ35 emergent" not in points
    totals = query("""
        select distinct points from casemix__mortality_risk join TRUTH using (encounter_id)
        where model_name = 'pimr_local' and pimr = 5 and status = 'scored' and surgical_apgar is null
    """)
    assert ventilation in set(totals["points"])


def test_the_pediatric_and_infarction_derivations_find_the_planted_terms(query):
    groups = query("select * from casemix__coefficients where model_name = 'pediatric_1y'").set_index("level")
    for group, _, effect in truth.CHILD_DIAGNOSES.values():
        if effect:
            assert groups.loc[group, "estimate"] == pytest.approx(effect, abs=0.6)
            assert groups.loc[group, "lower_bound"] < groups.loc[group, "estimate"] < groups.loc[group, "upper_bound"]
    assert "age_years" in set(query("select term from casemix__coefficients where model_name = 'ami_30d'")["term"])
    assert (
        len(query("select * from casemix__facility_mortality where model_name = 'ami_30d' and period_grain = 'all'"))
        == 12
    )
    assert query("select * from casemix__pediatric_uncovered_codes").empty


def test_earlier_models_predict_without_fitting_and_without_the_outcome(out, query, tmp_path):
    inputs = tmp_path / "inputs"
    inputs.mkdir()
    for name in ("encounters", "diagnoses", "labs", "surgeries", "vitals"):
        columns = "* exclude (died_in_hospital, death_date)" if name == "encounters" else "*"
        key = "surgery_id" if name == "vitals" else "encounter_id"
        duckdb.sql(
            f"select {columns} from '{out}/demo_inputs/{name}.parquet' where {key} like 'casemix-demo-77%'"
        ).to_parquet(str(inputs / f"{name}.parquet"))
    result = casemix("run", inputs, "--out", tmp_path / "out", "--models", out)
    assert "Fitted" not in result.output
    # Without procedures the models that need them are stale, and the others' outputs are still written.
    assert result.status == 1
    assert "kp_pimr has no risks" in result.output and "pediatric_1y has no risks" not in result.output
    assert (tmp_path / "out" / "report.html").exists()

    sql = """
        select encounter_id, predicted_risk from casemix__mortality_risk
        where encounter_id like 'casemix-demo-77%'
            and model_name in ('kp_inpatient', 'pooled_inpatient')
        order by model_name, 1
    """
    with duckdb.connect(tmp_path / "out" / "casemix.duckdb") as database:
        again = database.sql(sql).df()
    assert len(again) == 2 * 1111
    np.testing.assert_allclose(again["predicted_risk"], query(sql)["predicted_risk"], atol=1e-12)
