import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from casemix.errors import CasemixError
from casemix.warehouse.project import Project
from support.risks import REPORTING, load_risks, reporting_consumer, simulate

pytestmark = pytest.mark.slow_on_postgres

SCRIPT = "<script>console.error('ran')</script>"
NAMES = [SCRIPT, "=1+1", "$x^$ </svg> 病院 {{ 7 * 7 }}"]
METRICS = [
    ("cpm_30d", "split", step, subgroup, "c_statistic", 0.6 + step / 20, 0.5, 0.95)
    for step in range(1, 7)
    for subgroup in ("overall", "score:asa_class")
] + [("kp_pimr", "split", 1, "overall", "c_statistic_gain", 0.0123, 0.004, 0.021)]
COEFFICIENTS = [
    ("kp_pimr", 1, "all", term, term, np.log(2), error, None, None, None, 1)
    for term, error in (("often", 0.1), ("rare", 0.6))
]


def draw(consumer, *arguments):
    result = consumer.casemix("report", *arguments)
    assert result.status == 0, result.output
    return (consumer.folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def consumer(new_consumer):
    consumer = reporting_consumer(new_consumer, "duckdb")
    sizes = dict.fromkeys(NAMES, 2000) | {f"h{n}": 20 + 60 * n for n in range(30)}
    stays, few = simulate(1, sizes, dict.fromkeys(NAMES, 3)), simulate(2, {"h1": 50})
    load_risks(
        consumer,
        {"kp_inpatient": stays, "pooled_inpatient": stays, "kp_pimr": few, "cpm_30d": few[:0]},
        not_compared=["kp_pimr", "cpm_30d"],
        casemix__model_metrics=METRICS,
        casemix__coefficients=COEFFICIENTS,
        casemix__model_notes=[("kp_pimr", "warning", SCRIPT)],
        casemix__data_quality=[("labs", "odd", "warning", "Something odd.", 3)],
    )
    draw(consumer.build(*REPORTING))
    return consumer


@pytest.fixture(scope="module")
def opened(consumer):
    """The page, what it logged and what it asked for."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    logged, requested = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("console", lambda message: logged.append(message.text))
        page.on("pageerror", lambda error: logged.append(error.message))
        page.on("request", lambda request: requested.append(request.url))
        page.goto((consumer.folder / "report.html").as_uri())
        yield page, logged, requested


@pytest.fixture
def page(opened):
    return opened[0]


def test_charts_are_drawn_offline_without_an_error(opened):
    page, logged, requested = opened
    for section, charts in {"funnel": 1, "trends": 7, "calibration": 3, "stays": 4, "models": 1}.items():
        heights = page.locator(f"#{section} svg").evaluate_all("charts => charts.map(chart => chart.getBBox().height)")
        assert len(heights) == charts and min(heights) > 100, section
    assert logged == []
    assert requested == [page.url]


def test_names_stay_text(page):
    assert page.locator("script").count() == 1
    assert set(NAMES) <= set(page.locator("#hospitals tbody th").all_text_contents())
    assert set(NAMES) <= {text.rpartition(":")[0] for text in page.locator("#funnel svg title").all_text_contents()}
    assert "=1+1" in page.locator("#funnel svg text").all_text_contents()


def test_the_table_has_the_published_figures_and_sorts_and_filters(page, consumer):
    wanted = consumer.read("casemix__published_mortality").query(
        "model_name == 'pooled_inpatient' and period_grain == 'all' and facility_id.notna() and not is_suppressed"
    )
    page.locator("#hospitals").get_by_role("button", name="Deaths").click()
    deaths = page.locator("#hospitals tbody td:nth-child(4)").all_text_contents()
    assert list(map(int, deaths)) == sorted(wanted["observed"], reverse=True)
    page.get_by_role("searchbox").fill("=1")
    assert page.locator("#hospitals tbody th:visible").all_text_contents() == ["=1+1"]


def test_it_leads_with_the_pooled_model_and_describes_the_others(page):
    summary, models = (" ".join(page.locator(name).text_content().split()) for name in ("#summary", "#models"))
    assert "3 hospitals had more deaths than expected" in summary
    assert "pooled_inpatient" in summary and "1 by construction" in summary
    assert f"Warning. {SCRIPT}" in models
    assert "0.012(0.004 to 0.021)" in models and "ASA class" in models
    assert "often 2.00 (1.64\N{EN DASH}2.43)" in models and "rare 2.00" in models and "rare 2.00 (" not in models
    assert "under 5" in page.locator("#quality").text_content()


def test_a_stricter_threshold_than_was_built_is_refused(consumer):
    result = consumer.casemix("report", "--vars", "{casemix_suppress_below: 11}")
    assert result.status and "dbt build" in result.output


def test_it_reads_no_table_that_has_small_counts(consumer):
    before = draw(consumer)
    about_models = ["models", "model_notes", "model_metrics", "model_totals"]
    for name in consumer.query("show tables")["name"]:
        if "__published_" not in name and name.partition("__")[2] not in about_models:
            consumer.query(f"drop table {name}")
    assert draw(consumer) == before


def test_it_is_drawn_with_no_stays_with_too_few_and_with_no_dates_or_facilities(new_consumer, warehouse):
    consumer = reporting_consumer(new_consumer, warehouse)
    assert "dbt build" in consumer.casemix("report").output
    stays = simulate(1, {None: 900}).assign(discharge_date=pd.NaT)
    for rows, wanted in ((stays[:0], "not compared"), (stays[:30], "no figure"), (stays, "All stays")):
        load_risks(consumer, {"kp_inpatient": rows})
        assert wanted in draw(consumer.build(*REPORTING))


def test_the_exposure_is_there_just_when_the_models_are(consumer):
    with pytest.raises(CasemixError, match="casemix_cusum_alarm must be above 0"):
        Project(consumer.folder, variables={"casemix_cusum_alarm": 0})
    with Project(consumer.folder) as project:
        assert "exposure.casemix.casemix_report" in project.manifest.exposures
    consumer.write("dbt_project.yml", {"name": "consumer", "profile": "consumer"})
    assert not consumer.dbt("parse", "--warn-error").exposures


def test_vars_choose_the_model_the_dimensions_and_no_suppression(new_consumer):
    chosen = {"casemix_report_model": "own", "casemix_dimensions": ["transferred_out"], "casemix_suppress_below": 1}
    consumer = reporting_consumer(new_consumer, "duckdb", **chosen)
    stays = simulate(1, {"a": 400, "b": 4})
    load_risks(consumer, {"pooled_inpatient": stays, "own": stays[1:]})
    assert "under the model <code>own</code>" in draw(consumer.build(*REPORTING))
    rows = consumer.read("casemix__published_mortality")
    assert len(rows) == len(consumer.read("casemix__facility_mortality").query("model_name == 'own'"))
    assert not rows["is_suppressed"].any()
    assert set(consumer.read("casemix__dimension_mortality")["dimension"]) == {"diagnosis_group", "transferred_out"}


def test_a_lone_hospital_is_compared_with_its_baseline_and_never_cleared_by_its_own_model(new_consumer):
    consumer = reporting_consumer(new_consumer, "duckdb")
    before = simulate(1, {"Elm": 12_000}, first="2021-01-01", days=730)
    stays = pd.concat([before, simulate(2, {"Elm": 3000}, {"Elm": 2}, first="2023-01-01", days=180)])

    def summary(rows, **fit):
        load_risks(consumer, {"pooled_inpatient": rows}, **fit)
        return " ".join(draw(consumer.build(*REPORTING)).split())

    page = summary(before)
    assert "Since January 2022" in page and "The interval allows for no change" in page
    assert "within the usual spread" not in page and "borrow a network" in page
    page = summary(stays, last_fitted_month="2022-12-01", fitted_facilities=30)
    assert "Since January 2023" in page and "That is a rise" in page and "borrow a network" not in page
    (row,) = consumer.read("casemix__baselines").itertuples()
    ratios = [rows["observed"].sum() / rows["predicted_risk"].sum() for rows in (before, stays[len(before) :])]
    assert row.change_ratio == pytest.approx(ratios[1] / ratios[0])


def test_a_drift_that_all_share_is_reported_and_flags_nobody(new_consumer):
    consumer = reporting_consumer(new_consumer, "duckdb")
    names = [f"h{n}" for n in range(12)]
    load_risks(consumer, {"pooled_inpatient": simulate(1, dict.fromkeys(names, 4000), dict.fromkeys(names, 1.5))})
    page = draw(consumer.build(*REPORTING))
    assert "All hospitals together show a drift" in page and "deaths than expected</b>" not in page
