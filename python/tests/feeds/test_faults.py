"""Ordinary faults, each at one of many identical hospitals."""

import pytest

from casemix.errors import CasemixError
from support.feeds import RATIOS, Hospital, fitted_consumer, later, load, network, ratios, times, unexplained_moves

pytestmark = pytest.mark.slow_on_postgres

MODELS = ("pooled_inpatient", "kp_inpatient")
SOUND = Hospital.simulated(3_000)
ICD_9 = {"A41.9": "038.9", "I50.9": "428.0", "J18.9": "486", "J44.1": "491.21", "I63.9": "434.91", "N17.9": "584.9"}
DECEASED = {"died_in_hospital": "Deceased", "death_date": None}
LATE = "day >= '2024-03-01'"


def half_of_the_dead(table):
    return getattr(SOUND, table)["died"] & SOUND.some_stays(table, 0.5)


def in_icd_9(hospital):
    return hospital.changed(
        "diagnoses", "day == day", code_system="icd9cm", code=lambda codes: codes.map(ICD_9).fillna("401.9")
    )


def with_gas_in_no_unit(hospital):
    gases = hospital.labs["test"].isin(["arterial_po2", "sodium"])
    return hospital.changed("labs", half_of_the_dead("labs") & gases, unit="furlongs")


FAULTS = {
    "deceased": (SOUND.changed("encounters", f"died and {LATE}", **DECEASED), "deaths_stopped"),
    "never-dies": (SOUND.changed("encounters", "died", **DECEASED), "deaths_stopped"),
    "half-deceased": (
        SOUND.changed("encounters", half_of_the_dead("encounters"), died_in_hospital="Deceased"),
        "deaths_stopped",
    ),
    "no-survivors": (
        SOUND.without("encounters", "not died and '2023-01-01' <= day < '2023-07-01'"),
        "survivors_missing",
    ),
    "uncoded": (SOUND.without("diagnoses", half_of_the_dead("diagnoses")), "diagnoses_missing"),
    "gas-unit": (with_gas_in_no_unit(SOUND), "labs_unreadable"),
    "one-or-blank": (SOUND.changed("encounters", "not died", died_in_hospital=None), "outcomes_missing"),
    "two-tests": (SOUND.changed("labs", "test not in ['sodium', 'glucose']", test="S-Other"), "labs_missing"),
    "labs-lost": (SOUND.without("labs", SOUND.some_stays("labs", 0.6)), "labs_missing"),
    "labs-cut": (SOUND.without("labs", LATE), "labs_missing"),
    "clock": (SOUND.changed("labs", "day == day", collected_at=later(2)), "labs_missing"),
    "glucose": (SOUND.changed("labs", "test == 'glucose'", value=times(1 / 18)), "labs_in_wrong_unit"),
    "kpa": (SOUND.changed("labs", "unit == 'mmHg'", value=times(1 / 7.5)), "labs_in_wrong_unit"),
    "icd-9": (in_icd_9(SOUND), "unseen_code_system"),
    "no-principal": (SOUND.changed("diagnoses", "day == day", is_principal="False"), "principal_diagnosis_missing"),
    "twice": (SOUND.with_copies(), "duplicate_stays"),
    "secondaries": (SOUND.without("diagnoses", f"is_principal == 'False' and {LATE}"), "secondary_diagnoses_missing"),
    "no-urgency": (SOUND.changed("encounters", "day == day", admission_type=None), "values_missing"),
    "undated": (
        SOUND.changed("encounters", half_of_the_dead("encounters"), discharged_at=None),
        "discharge_dates_missing",
    ),
    "no-facility": (SOUND.changed("encounters", half_of_the_dead("encounters"), facility_id=None), "facility_missing"),
}
HARMLESS = {
    "twice-by-patient": SOUND.with_copies(new_patients=False),
    "no-bilirubin": SOUND.without("labs", "test == 'bilirubin'"),
    "open-stays": SOUND.changed(
        "encounters", SOUND.some_stays("encounters", 0.2), discharged_at=None, died_in_hospital=None
    ),
    "transfers": SOUND.changed(
        "encounters", SOUND.some_stays("encounters", 0.3) & ~SOUND.encounters["died"], transferred_out="True"
    ),
}
# The same stays with more deaths, of which some are then lost.
BAD = SOUND.with_more_deaths(0.12)
SHELTERED = {
    "bad-uncoded": BAD.without("diagnoses", BAD.diagnoses["died"] & BAD.some_stays("diagnoses", 0.3)),
    "bad-labs-cut": BAD.without("labs", "day >= '2023-01-01'"),
    "bad-labs-lost": BAD.without("labs", BAD.some_stays("labs", 0.6)),
}
CONTROLS = {f"control-{number}": SOUND for number in range(8)}
NETWORK = CONTROLS | HARMLESS | SHELTERED | {name: hospital for name, (hospital, _) in FAULTS.items()}


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    """The models were fitted before the faults began."""
    return load(fitted_consumer(new_consumer, warehouse, CONTROLS, MODELS), NETWORK).build()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gives_the_controls_ratio_or_its_cause(consumer, model, name):
    rows = ratios(consumer, model)
    assert set(rows.loc[name, "ratio_status"]) - {"ok", "no_stays_counted"} == {FAULTS[name][1]}
    assert unexplained_moves(rows.loc[name], rows.loc["control-0"], 0.1).empty


@pytest.mark.parametrize("name", [*CONTROLS, *HARMLESS])
def test_other_hospitals_keep_every_ratio(consumer, name):
    assert set(ratios(consumer).loc[name, "ratio_status"]) == {"ok"}
    # The lead model leaves out transfers that it cannot follow, and these are all survivors.
    rows = ratios(consumer, "kp_inpatient" if name == "transfers" else "pooled_inpatient")
    assert unexplained_moves(rows.loc[name], rows.loc["control-0"], 0.02).empty


def test_a_fault_in_labs_or_secondary_codes_leaves_the_check_on_the_principal_diagnosis(consumer):
    checks = consumer.query("""
        select facility_id, ratio from casemix__ratio_checks
        where model_name = 'pooled_inpatient' and check_name = 'principal_diagnosis_only'
    """).set_index("facility_id")["ratio"]
    for name, (_, cause) in FAULTS.items():
        if cause.startswith(("labs", "secondary")):
            assert checks[name] == pytest.approx(checks["control-0"], rel=0.01), name
    assert checks.reindex(["never-dies", "no-principal", "twice"]).isna().all()


def test_a_fault_in_some_months_leaves_the_others(consumer):
    rows = ratios(consumer).loc["deceased"]
    assert set(rows.loc[:"2024-01-01", "ratio_status"]) == {"ok"}
    assert set(rows.loc["2024-03-01":"2024-12-01", "ratio_status"]) == {"deaths_stopped"}
    assert rows.loc["all", "encounters"] == rows.drop("all")["encounters"].sum()
    years = consumer.rows("""
        select ratio_status from casemix__facility_mortality
        where facility_id = 'deceased' and period_grain = 'year' and model_name = 'pooled_inpatient'
        order by period_start
    """)
    assert years[:3] == [["ok"], ["ok"], ["deaths_stopped"]]


def test_withholding_shelters_no_bad_hospital_and_accuses_no_other(consumer):
    rows = ratios(consumer).xs("all", level="period").query("ratio_status != 'ok'")
    assert set(SHELTERED) < set(rows.index)
    # Lost labs raise a ratio, so without a sound month nothing can be said.
    assert rows["alert"].dropna().to_dict() == {"bad-labs-cut": "high", "bad-uncoded": "high"}
    assert (
        rows[["ratio", "ratio_upper", "standardized_rate", "outlier", "ratio_without_transfers"]].isna().all(axis=None)
    )


@pytest.mark.parametrize("table", ["facility_mortality", "dimension_mortality", "mortality_monthly", "cohort_flow"])
def test_every_death_is_reported_once(consumer, table):
    deaths = "deaths" if table == "cohort_flow" else "observed + deaths_not_counted"
    all_time = "period_grain = 'all'" if table.endswith("mortality") else "true"
    found = consumer.rows(f"""
        select coalesce(facility_id, ''), sum({deaths}) from casemix__{table}
        where model_name = 'kp_inpatient' and {all_time} group by 1
    """)
    stays = network(NETWORK)["encounters"].fillna({"facility_id": ""})
    assert dict(found) == stays["died_in_hospital"].eq("Expired").groupby(stays["facility_id"]).sum().to_dict()


def test_the_dbt_test_notices_a_lost_death(consumer):
    consumer.query("update casemix__facility_mortality set observed = observed - 1 where facility_id = 'clock'")
    with pytest.raises(CasemixError, match="casemix_every_death_is_reported_once"):
        consumer.build("--select", "int_casemix__death_totals")
    consumer.build("--select", "casemix__facility_mortality+1")


def test_withheld_stays_are_in_no_cusum_and_set_no_limit(consumer):
    all_time = ratios(consumer).xs("all", level="period")
    assert set(all_time["facilities"]) == {all_time["ratio"].count()}
    last_days = consumer.query("select facility_id, max(discharge_date) as day from casemix__cusum group by 1")
    last_days = last_days.set_index("facility_id")["day"].astype(str)
    assert last_days["labs-cut"] < "2024-03-01" < last_days["control-0"]
    assert "clock" not in last_days


def test_a_stay_in_an_unseen_code_system_has_no_risk(consumer):
    assert consumer.rows("select count(predicted_risk) from casemix__mortality_risk where facility_id = 'icd-9'") == [
        [0]
    ]


def test_the_checks_give_the_value_beside_what_was_expected(consumer):
    ((value, expected, compared_with, verdict),) = consumer.rows("""
        select value, expected, compared_with, verdict from casemix__feed_checks
        where model_name = 'kp_inpatient' and facility_id = 'kpa' and period_grain = 'month'
            and period_start = '2023-06-01' and measure = 'arterial_po2_level' and among = 'survivors'
    """)
    assert (value, expected, compared_with, verdict) == (pytest.approx(12), pytest.approx(90), "peers", "fault")


def test_a_fault_fails_the_build_only_when_asked(consumer):
    gate = ("--select", "int_casemix__feed_gate")
    consumer.build(*gate, casemix_fail_on=["procedures_missing"])
    with pytest.raises(
        CasemixError, match=r"names.\nicd-9, from 2022-01 to 202.-..: [\d,]+ stays and \d+ deaths.*refit"
    ):
        consumer.build(*gate, casemix_fail_on=["unseen_code_system"])
    with pytest.raises(CasemixError, match=r"And \d+ more"):
        consumer.build(*gate, casemix_fail_on=["feed_fault"])


@pytest.mark.slow
def test_a_fit_leaves_broken_feeds_out(new_consumer):
    consumer = load(fitted_consumer(new_consumer, "duckdb", CONTROLS), NETWORK).build(*RATIOS)
    before = ratios(consumer)
    result = consumer.casemix("fit", "pooled_inpatient")
    assert result.status == 0, result.output
    assert "It leaves out months of broken feeds: bad-labs-cut (labs_missing)" in result.output
    rows = ratios(consumer.build(*RATIOS))
    for name, (_, cause) in FAULTS.items():
        assert set(rows.loc[name, "ratio_status"]) - {"ok", "no_stays_counted"} == {cause}, name
    assert rows.loc[("control-0", "all"), "ratio"] == pytest.approx(before.loc[("control-0", "all"), "ratio"], rel=0.1)
    counted = rows.xs("all", level="period")
    assert counted["observed"].sum() == pytest.approx(counted["expected"].sum(), rel=0.002)
