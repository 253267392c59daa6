"""Tries to work out small counts from all that is published. test_report.py shows that the report has no more."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from support.risks import REPORTING, by_period, load_risks, reporting_consumer, simulate, with_period

pytestmark = pytest.mark.slow_on_postgres

# Stays at each facility, and the days that they span. Each ends in a few stragglers of a new year.
NETWORKS = {
    "mixed": ({f"h{n}": int(20 * 1.6**n) for n in range(12)} | {None: 40}, 369),
    "large": ({"a": 1500, "b": 1800, "c": 2500}, 367),
    "lone": ({"a": 1100}, 368),
    "pair": ({"a": 1500, "b": 45}, 369),
}


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    return reporting_consumer(new_consumer, warehouse)


@pytest.fixture(scope="module", params=NETWORKS)
def stays(request, consumer):
    return publish(consumer, 7, *NETWORKS[request.param])


def publish(consumer, seed, sizes, days):
    stays = simulate(seed, sizes, days=days)
    stays.loc[::401, "discharge_date"] = pd.NaT
    # Where all but a few die, it is the survivors who are few.
    stays.loc[stays.index[stays["facility_id"].eq("h1").fillna(False)][3:], "observed"] = 1
    models = {
        "pooled_inpatient": stays,
        "kp_inpatient": stays.assign(predicted_risk=stays["predicted_risk"] ** 1.1),
        "two_deaths_fewer": stays.drop(stays.query("observed == 1").index[-2:]),
    }
    quality = [("encounters", "dies twice", "warning", "Dies twice.", count) for count in (3, 12)]
    load_risks(consumer, models, casemix__data_quality=quality)
    consumer.build(*REPORTING)
    return stays.fillna({"facility_id": "?", "diagnosis_group": "?"})


def worked_out(stays, mortality, trend, groups):
    """The small counts that linear programming pins down, for someone who also knows where there are any stays."""
    keys = ["facility_id", "diagnosis_group", "discharge_date"]
    stays = stays.assign(discharge_date=stays["discharge_date"].dt.to_period("M").dt.start_time)
    atoms = stays.groupby(keys, dropna=False)["observed"].agg(deaths="sum", stays="size").reset_index()
    members = {name: atoms.index.isin(rows.index) for name, rows in by_period(atoms).groupby("period")}

    def of(column, value, named):
        return (~atoms[column].isin(named) if pd.isna(value) else atoms[column] == value).to_numpy(bool)

    shown = mortality.dropna(subset="observed")
    known = [
        (of("facility_id", row.facility_id, shown["facility_id"].dropna()) & members[row.period], row)
        for row in shown.itertuples()
    ]
    cells = [mask for mask, _ in known]
    known += [(members[row.period], row) for row in trend.itertuples()]
    known += [
        (of("diagnosis_group", r.diagnosis_group, groups["diagnosis_group"].dropna()), r) for r in groups.itertuples()
    ]

    facilities = [of("facility_id", name, []) for name in atoms["facility_id"].unique()]
    targets = [facility & period for facility in [*facilities, members["all"]] for period in members.values()]
    targets += [of("diagnosis_group", name, []) for name in atoms["diagnosis_group"].unique()]
    # What is left of each of those, once the published cells inside it are taken away.
    targets += [t & ~np.any([c for c in cells if (c <= t).all() and (c < t).any()], axis=0) for t in targets]
    targets, sums = np.unique(targets, axis=0).astype(float), np.array([mask for mask, _ in known], float)

    pinned = []
    for truth, totals in (
        (atoms["deaths"], [row.observed for _, row in known]),
        (atoms["stays"] - atoms["deaths"], [row.encounters - row.observed for _, row in known]),
    ):
        counts = targets @ truth.to_numpy(float)
        np.testing.assert_array_equal(sums @ truth.to_numpy(float), totals)
        doubtful = (counts < 1) | (counts > 4)
        for number, target in enumerate(targets):
            for sign in (1, -1):
                if not doubtful[number]:
                    doubtful |= abs(targets @ linprog(sign * target, A_eq=sums, b_eq=totals).x - counts) > 0.99
        pinned += list(counts[~doubtful])
    return pinned


def published(consumer):
    mortality, trend, groups = (
        consumer.read(f"casemix__published_{name}") for name in ("mortality", "trend", "groups")
    )
    return with_period(mortality), with_period(trend), groups


def test_no_small_count_can_be_worked_out(consumer, stays):
    assert worked_out(stays, *published(consumer)) == []


def test_the_attack_succeeds_where_only_small_cells_are_hidden(consumer, stays):
    cells = with_period(consumer.read("casemix__facility_mortality")).query("model_name == 'kp_inpatient'")
    totals = cells.groupby("period", as_index=False)[["observed", "encounters"]].sum()
    large = "observed >= 5 and encounters - observed >= 5"
    assert worked_out(
        stays, cells.dropna(subset="facility_id").query(large), totals.query(large), published(consumer)[2]
    )


def test_only_models_that_count_the_same_stays_are_published(consumer, stays):
    assert set(published(consumer)[0]["model_name"]) == {"pooled_inpatient", "kp_inpatient"}


def test_a_suppressed_row_holds_no_figure(consumer, stays):
    hidden = consumer.read("casemix__published_mortality").query("is_suppressed")
    assert len(hidden)
    assert set(hidden.pop("ratio_status")) == {"suppressed"}
    assert hidden.loc[:, "encounters":].drop(columns="facility_name").isna().all(axis=None)


def test_a_published_row_has_the_true_figures(consumer, stays):
    keys = ["model_name", "facility_id", "period"]
    shown = published(consumer)[0].query("not is_suppressed and facility_id.notna()").set_index(keys)
    true = with_period(consumer.read("casemix__facility_mortality")).set_index(keys).loc[shown.index]
    figures = ["encounters", "observed", "expected", "ratio", "ratio_lower", "ratio_upper", "standardized_rate"]
    np.testing.assert_allclose(shown[figures].astype(float), true[figures].astype(float))
    assert list(shown["outlier"].fillna("")) == list(true["outlier"].fillna(""))
    assert shown.query("period != 'all'").loc[:, "limit_95_lower":"ratio_without_transfers"].isna().all(axis=None)
    transfers = (shown["transfer_share"].astype(float) * shown["encounters"]).dropna()
    assert (transfers.round(6) % 5 == 0).all()


def test_a_trend_survives(consumer, stays):
    assert published(consumer)[1].query("period_grain == 'quarter'")["encounters"].sum() > 0.4 * len(stays)


def test_risk_bands_cut_the_ranked_stays_into_large_parts(consumer, stays):
    bands = consumer.read("casemix__published_risk_bands", "band")
    ranked = stays.sort_values("predicted_risk")["observed"].groupby(bands.index.repeat(bands["encounters"]))
    deaths, survivors = ranked.sum().astype(int), ranked.size() - ranked.sum().astype(int)
    assert list(bands["observed"]) == list(deaths)
    assert min(*deaths, *survivors) >= 5 < 2 * len(bands)
    np.testing.assert_allclose(bands["sensitivity"], deaths[::-1].cumsum()[::-1] / deaths.sum())
    np.testing.assert_allclose(bands["false_positive_rate"], survivors[::-1].cumsum()[::-1] / survivors.sum())


def test_counts_of_problems_are_rounded(consumer, stays):
    assert list(consumer.read("casemix__published_quality")["row_count"].dropna()) == [10]
