"""`casemix run` on real data, and the examples of the docs."""

import duckdb
import pytest

from support.consumer import REPOSITORY, SHARED_DATA, casemix, needs_shared_data

pytestmark = needs_shared_data


def run(data, out, example=None):
    settings = (REPOSITORY / f"docs/examples/{example}.yml").read_text() if example else ""
    result = casemix("run", SHARED_DATA / data, "--out", out, "--vars", settings)
    assert result.status == 0, result.output
    return result.output


def query(out, sql):
    with duckdb.connect(out / "casemix.duckdb") as database:
        return database.sql(sql).df()


def c_statistics(out):
    sql = "from casemix__model_metrics where metric = 'c_statistic' and subgroup = 'overall' order by step"
    return {(row.model_name, row.method): row.value for row in query(out, sql).itertuples()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "stays", "unknown", "least_c"), [("sao_paulo", 205_499, 9_920, 0.89), ("nhds", 151_551, 3_906, 0.85)]
)
def test_the_inpatient_models(tmp_path, data, stays, unknown, least_c):
    run(f"{data}/contract", tmp_path)
    (sent,) = query(
        tmp_path, "select count(*) as n from casemix__encounters where transferred_out and not died_in_hospital"
    )["n"]
    for name, rows in query(tmp_path, "from casemix__mortality_risk").groupby("model_name"):
        assert (len(rows), rows["observed"].isna().sum()) == (stays, unknown + sent * (name != "kp_inpatient")), name
    totals = query(
        tmp_path, "select sum(observed) / sum(expected) as ratio from casemix__mortality_monthly group by model_name"
    )
    assert totals["ratio"].tolist() == pytest.approx([1, 1], abs=0.001)
    if data == "sao_paulo":
        large = query(
            tmp_path,
            """
            select ratio from casemix__facility_mortality
            where period_grain = 'all'
                and facility_id in (select facility_id from casemix__encounters group by 1 having count(*) >= 400)
        """,
        )
        assert large["ratio"].isna().mean() <= 0.05
    c = c_statistics(tmp_path)
    assert c["kp_inpatient", "apparent"] >= least_c
    assert c["pooled_inpatient", "split"] >= c["kp_inpatient", "split"] + 0.01


def test_mimic_has_scores_and_too_few_deaths_to_fit(tmp_path):
    assert "Skipped kp_inpatient: 15 deaths are too few to fit" in run("mimic_iv/contract", tmp_path)
    assert query(tmp_path, "from casemix__encounter_scores")["laps"].count() == 275
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "it needs 100 deaths, and the inputs have fewer" in page and "casemix run --models" in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "data", "least_c"),
    [
        ("nhds", "nhds/source", {("pimr_local", "split"): 0.85, ("pimr_without_rescue", "split"): 0.8}),
        ("sao_paulo_infarction", "sao_paulo/contract", {("ami_30d", "k_fold"): 0.65}),
        ("sao_paulo_pediatric", "sao_paulo/contract", {("pediatric_example", "k_fold"): 0.55}),
        ("uci_mi", "uci_mi", {("infarction_death", "k_fold"): 0.8}),
        ("vitaldb", "vitaldb", {("cpm_30d", "k_fold"): 0.6}),
    ],
)
def test_each_example_runs_by_configuration_alone(tmp_path, example, data, least_c):
    output = run(data, tmp_path, example)
    c = c_statistics(tmp_path)
    assert {key: c[key] for key, least in least_c.items() if c[key] < least} == {}
    if data.startswith("sao_paulo"):
        assert "Skipped pediatric_1y: its outcome needs" in output
