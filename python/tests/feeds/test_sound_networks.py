"""Hospitals that differ in care, case mix and habits, and records that come late. None is a broken feed."""

import os

import pandas as pd
import pytest

from casemix.demo.hospitals import simulate, write_tables
from casemix.errors import CasemixError
from support.consumer import casemix
from support.feeds import RATIOS, TABLES, ratios

NETWORKS = int(os.environ.get("CASEMIX_TEST_NETWORKS", "1"))


def varied_network(seed):
    """The demo, which has hospitals at twice and half the odds, with four more that are unlike the rest."""
    tables = simulate(50_000, seed)
    stays, diagnoses = tables["encounters"], tables["diagnoses"]
    truth = tables["truth"].set_index(stays.index)
    is_drawn = pd.Series(stays.index % 3 == 0)
    stays.loc[is_drawn & (truth["laps"] >= 18), "facility_id"] = "Sickest"
    stays.loc[is_drawn & (stays["admission_type"] == "elective") & (stays["service"] == "surgical"), "facility_id"] = (
        "Clinic"
    )
    stays.loc[~is_drawn & (truth["diagnosis"] == "C18.9"), "facility_id"] = "Cancer centre"
    is_thin = diagnoses["encounter_id"].isin(stays.query("facility_id == 'Elm Street'")["encounter_id"])
    tables["diagnoses"] = diagnoses[diagnoses["is_principal"] | ~is_thin | (pd.RangeIndex(len(diagnoses)) % 3 == 0)]
    return {name: tables[name] for name in TABLES}


@pytest.fixture(scope="module")
def consumer(new_consumer):
    consumer = new_consumer("duckdb", varied_network(0))
    assert consumer.casemix("fit", "pooled_inpatient", "kp_inpatient").status == 0
    return consumer


def load(consumer, tables):
    for name, rows in tables.items():
        consumer.warehouse.load(name, rows)
    return consumer


@pytest.mark.parametrize("seed", range(1, NETWORKS + 1))
def test_nothing_is_withheld_and_the_flags_stand(consumer, seed):
    load(consumer, varied_network(seed)).build(*RATIOS)
    assert consumer.rows("select * from casemix__feed_faults") == []
    flags = ratios(consumer).xs("all", level="period")["alert"]
    assert (flags["Dogwood Regional"], flags["Fir Valley"]) == ("high", "low")


def test_late_records_leave_periods_incomplete_and_keep_their_ratios(consumer):
    tables = varied_network(1)
    stays = tables["encounters"]
    month = stays["discharged_at"].dt.strftime("%Y-%m")
    is_late = (stays["facility_id"] == "Alder General") & (month == "2024-11") & (stays.index % 5 < 3)
    is_lost = (stays["facility_id"] == "Ironwood") & (month == "2023-05")
    load(consumer, tables | {"encounters": stays[~is_late & ~is_lost & (month <= "2024-12")]}).build(*RATIOS)

    def incomplete(**variables):
        consumer.build("--select", "int_casemix__model_totals", "casemix__facility_mortality", **variables)
        return consumer.rows("""
            select distinct facility_id, period_grain, cast(period_start as text), ratio_status
            from casemix__facility_mortality
            where not is_complete and period_start >= '2023-01-01' and period_grain <> 'year' order by all
        """)

    assert incomplete() == [
        ["Alder General", "month", "2024-11-01", "ok"],
        ["Alder General", "quarter", "2024-10-01", "ok"],
        ["Ironwood", "quarter", "2023-04-01", "ok"],
    ]
    for setting in ({"casemix_discharges_complete_through": "2024-10-31"}, {"casemix_discharge_lag_days": 45}):
        periods = [row[1:3] for row in incomplete(**setting) if row[0] == "Elm Street"]
        assert periods == [["month", "2024-11-01"], ["month", "2024-12-01"], ["quarter", "2024-10-01"]]
    with pytest.raises(CasemixError, match="must be a date that exists"):
        incomplete(casemix_discharges_complete_through="2024-11-31")


def test_a_run_leads_with_a_broken_feed_and_goes_on(tmp_path):
    tables = {name: rows for name, rows in simulate(12_000).items() if name in TABLES}
    stays, labs = tables["encounters"], tables["labs"]
    broken = stays.query("facility_id == 'Alder General' and discharged_at >= '2023-01-01'")
    labs.loc[labs["encounter_id"].isin(broken["encounter_id"]), "unit"] = "furlongs"
    write_tables(tables, tmp_path)

    result = casemix("run", tmp_path, "--out", tmp_path / "out")

    assert result.status == 0, result.output
    said = (
        f"Alder General, from 2023-01 to 2025-01: {len(broken):,} stays and {broken['died_in_hospital'].sum()} deaths"
    )
    assert result.output.index(said) < result.output.index("Data quality")
    assert "casemix_unit_aliases" in result.output
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert page.index('id="feeds"') < page.index('id="summary"')
    assert "There is no ratio for Alder General" in page
