"""The lead model on networks with a known truth. For the docs, set CASEMIX_TEST_NETWORKS=10 and add -s."""

import os

import pandas as pd
import pytest

from support.networks import VARIABLES, patients, recorded, true_ratios

NETWORKS = int(os.environ.get("CASEMIX_TEST_NETWORKS", "1"))
RATIOS = ("--select", "+casemix__ratio_checks", "+casemix_every_death_is_reported_once")


def ratios(consumer, tables, *models):
    """Fits these models, if any, and gives each facility's row for all time with its checks."""
    for name, rows in tables.items():
        consumer.warehouse.load(name, rows)
    if models:
        result = consumer.casemix("fit", *models)
        assert result.status == 0, result.output
    consumer.build(*RATIOS)
    lead = "model_name = 'pooled_inpatient'"
    rows = consumer.query(f"select * from casemix__facility_mortality where {lead} and period_grain = 'all'")
    checks = consumer.query(f"select * from casemix__ratio_checks where {lead}")
    return rows.set_index("facility_id").join(checks.pivot(index="facility_id", columns="check_name", values="ratio"))


@pytest.fixture(scope="module")
def consumer(new_consumer):
    return new_consumer("duckdb", recorded(patients(0, size=1)), **VARIABLES)


@pytest.fixture(scope="module")
def found(consumer):
    networks = []
    for seed in range(NETWORKS):
        rows = patients(seed)
        tables = recorded(rows, seed)
        whole = ratios(consumer, tables, "pooled_inpatient", "pooled_30d")
        stays = tables["encounters"].query("facility_id != 'receiver'")
        diagnoses = tables["diagnoses"][tables["diagnoses"]["encounter_id"].isin(stays["encounter_id"])]
        without_receiver = ratios(consumer, {"encounters": stays, "diagnoses": diagnoses})
        truth = {"truth": true_ratios(rows), "truth_30d": true_ratios(rows, "dies_30d", "risk_30d")}
        flags = without_receiver[["ratio", "alert", "low_flag_withheld"]].add_suffix("_unfollowed")
        networks.append(whole.assign(**truth).join(flags))
    networks = pd.concat(networks)
    print(
        networks.groupby("facility_id")
        .mean(numeric_only=True)
        .filter(regex="^(ratio(_unfollowed)?$|tru|prin|with|transfers_)")
        .round(2)
        .to_string()
    )
    return networks


@pytest.mark.parametrize(
    ("hospital", "ratio", "truth"),
    [
        ("sender", "ratio", "truth"),
        ("receiver", "ratio", "truth"),
        ("specialist", "ratio", "truth"),
        ("discharger", "within_30_days", "truth_30d"),
        ("coder", "principal_diagnosis_only", "truth"),
    ],
)
def test_a_habit_does_not_move_the_ratio_or_its_check(found, hospital, ratio, truth):
    rows = found.loc[[hospital]]
    # A single network has a chance error of its own, which is largest for the specialist.
    assert (rows[ratio] / rows[truth]).mean() == pytest.approx(1, abs=0.05 if NETWORKS > 4 else 0.1)


def test_a_flag_that_a_habit_earned_names_its_check(found):
    assert found.loc[["discharger"], "alert"].eq("low").all()
    assert found.loc[["discharger"], "flag_removed_by"].eq("within_30_days").mean() >= 0.8
    assert found.loc[["bad"], "alert"].eq("high").all()
    assert found.loc[["bad"], "flag_removed_by"].isna().all()
    assert (found.loc[["hospice"], "without_palliative"] < 0.6 * found.loc[["hospice"], "ratio"]).all()


def test_only_the_receiver_has_a_ratio_of_transfers(found):
    assert set(found["transfers_received"].dropna().index) == {"receiver"}


def test_a_sender_whose_transfers_cannot_be_followed_is_not_flagged_low(found):
    assert found.loc[["sender"], "ratio_unfollowed"].lt(0.75).all()
    assert found.loc[["sender"], "alert_unfollowed"].isna().all()
    assert set(found.index[found["low_flag_withheld_unfollowed"].eq(True)]) >= {"sender"}
    assert found.loc[["good"], "alert_unfollowed"].eq("low").all()


def test_complications_and_chronic_illness_move_no_ratio(consumer):
    rows = patients(0, ["kidney", "bad", "good"], hospitals=12, size=6000)
    tables = recorded(rows, depth=1, complications=0.7)
    moves = ratios(consumer, tables, "pooled_inpatient")["ratio"] / true_ratios(rows)
    print(moves.round(3).to_dict())
    assert moves.between(0.95, 1.05).all()
