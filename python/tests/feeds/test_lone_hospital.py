"""One hospital, with only its own past and the stored model to go by."""

import re

import pytest

from support.feeds import RATIOS, Hospital, fitted_consumer, load, ratios, times, unexplained_moves

SOUND = Hospital.simulated(6_000)


def within(first, last):
    return f"'{first}' <= day < '{last}'"


@pytest.fixture(scope="module")
def consumer(new_consumer):
    return fitted_consumer(new_consumer, "duckdb", {"Elm": SOUND})


@pytest.fixture(scope="module")
def control(consumer):
    rows = ratios(consumer.build(*RATIOS)).loc["Elm"]
    assert set(rows["ratio_status"]) == {"ok"}
    return rows


def test_faults_show_against_its_own_months(consumer, control):
    spans = {
        "labs_missing": ("2022-03-01", "2022-06-01"),
        "labs_in_wrong_unit": ("2022-09-01", "2022-11-01"),
        "secondary_diagnoses_missing": ("2023-02-01", "2023-04-01"),
        "survivors_missing": ("2023-07-01", "2023-12-01"),
        "deaths_stopped": ("2024-04-01", "2024-08-01"),
    }
    where = {cause: within(*span) for cause, span in spans.items()}
    hospital = SOUND.without("labs", where["labs_missing"])
    hospital = hospital.changed("labs", f"test == 'bun' and {where['labs_in_wrong_unit']}", value=times(2.8))
    hospital = hospital.without("diagnoses", f"is_principal == 'False' and {where['secondary_diagnoses_missing']}")
    hospital = hospital.changed(
        "encounters", f"died and {where['deaths_stopped']}", died_in_hospital="Deceased", death_date=None
    )
    is_lost = hospital.encounters.eval(f"not died and {where['survivors_missing']}")
    hospital = hospital.without("encounters", is_lost & hospital.some_stays("encounters", 0.6))

    rows = ratios(load(consumer, {"Elm": hospital}).build(*RATIOS)).loc["Elm"]
    for cause, (first, last) in spans.items():
        assert set(rows.loc[first:last, "ratio_status"].iloc[:-1]) == {cause}
    assert unexplained_moves(rows, control, 0.15).empty
    assert rows.loc["2024-10-01":"2024-12-01", "ratio"].tolist() == pytest.approx(
        control.loc["2024-10-01":"2024-12-01", "ratio"].tolist()
    )


@pytest.mark.parametrize(
    ("hospital", "cause"),
    [
        (SOUND.without("labs", "test == 'albumin'"), "labs_missing"),
        (SOUND.changed("labs", "test == 'glucose'", value=times(1 / 18)), "labs_in_wrong_unit"),
        (SOUND.changed("encounters", "died", died_in_hospital="Deceased", death_date=None), "deaths_stopped"),
    ],
)
def test_a_fault_in_all_its_months_shows_against_the_model(consumer, control, hospital, cause):
    rows = ratios(load(consumer, {"Elm": hospital}).build(*RATIOS)).loc["Elm"]
    assert set(rows["ratio_status"]) == {cause}


def test_the_report_leads_with_the_fault_when_nothing_is_left(consumer, control):
    load(consumer, {"Elm <b>": SOUND.changed("encounters", "not died", died_in_hospital=None)}).build()
    assert consumer.casemix("report").status == 0
    page = (consumer.folder / "report.html").read_text(encoding="utf-8")
    first = re.search(r"<section.*?</section>", page, re.DOTALL)[0]
    deaths = 5 * round(SOUND.encounters["died"].sum() / 5)
    for words in ("Elm &lt;b&gt;", "Jan\N{NO-BREAK SPACE}2022", f">{deaths}<", "If a blank means alive"):
        assert words in first
