"""The reporting tables against plain Python, on every warehouse."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, gamma, norm, poisson

from support.consumer import REPOSITORY
from support.risks import REPORTING, by_period, load_risks, reporting_consumer, simulate, with_period

ALARM = 6
FITTED_RATE = 412 / 10_007
GROUPS = {f"h{n}": "ten" for n in range(4, 14)} | {"h0": "two", "h1": "two"}
FLAGS = [f"flag_{number}" for number in range(10)]


def network():
    sizes = {f"h{n}": 300 + 40 * n for n in range(14)} | {None: 200, "tiny": 3, "bad": 1500, "good": 2500}
    stays = simulate(1, sizes, {"bad": 4, "good": 0.1, "h3": 1.6, "h9": 0.7, "h11": 2, "h12": 0.5}, first="2023-01-15")
    stays.loc[::50, "discharge_date"] = pd.NaT
    stays.loc[::61, "observed"] = pd.NA
    stays.loc[::67, ["status", "predicted_risk"]] = ["under_18", np.nan]
    return stays


def near_the_poisson_limit():
    """One facility, whose months have tails just either side of 0.001."""
    tails = [0.001 * 0.9999, 0.001 * 1.0001]
    cells = [(o, chi2.ppf(tail, 2 * o) / 2) for o in (1, 2, 5, 30, 400) for tail in tails]
    cells += [(o, chi2.isf(tail, 2 * o + 2) / 2) for o in (0, 1, 5, 30, 400) for tail in tails] + [(0, 0.5)]
    months = []
    for month, (observed, expected) in zip(pd.date_range("2020", periods=len(cells), freq="MS"), cells, strict=True):
        n = int(max(observed, expected)) + 5
        stays = simulate(2, {"only": n}).assign(discharge_date=month, predicted_risk=expected / n)
        months.append(stays.assign(observed=pd.array(np.arange(n) < observed, "Int32")))
    return pd.concat(months)


def alarming():
    """Too few to have peers: they wander and climb, and one sets off more than a thousand alarms."""
    odds = {"wanders": 1.45, "doubled": 2, "dire": 8}
    daily = simulate(4, {"daily": 11_000}).assign(predicted_risk=0.01, observed=1)
    daily["discharge_date"] = pd.Timestamp("2020") + pd.to_timedelta(daily.index // 10, "D")
    return pd.concat([simulate(3, dict.fromkeys(odds, 4000), odds, days=900, mean_log_odds=-2), daily])


@pytest.fixture(scope="module")
def built(new_consumer, warehouse):
    passed = ["lactate", "service", "Ward's name", *FLAGS]
    consumer = reporting_consumer(
        new_consumer, warehouse, casemix_cusum_alarm=ALARM, casemix_passthrough=passed, casemix_report_model="network"
    )
    models = {
        "network": network(),
        "edges": near_the_poisson_limit(),
        "alarming": alarming(),
        "undated": simulate(5, {None: 300}).assign(discharge_date=pd.NaT, transferred_out=pd.NA),
        "gaps": simulate(7, {"h1": 900}, days=731).query("discharge_date.dt.month not in [3, 4]").copy(),
        "kp_pimr": simulate(6, {"h1": 300}),
    }
    for stays in models.values():
        number = np.arange(len(stays))
        stays[["lactate", "service", "Ward's name", *FLAGS]] = pd.DataFrame(
            {"lactate": number / 7, "service": np.array(["medical", "surgical"])[number % 2], "ward": number % 3}
            | dict.fromkeys(FLAGS, 1),
            index=stays.index,
        )
        stays["transferred_out"] = stays["transferred_out"].astype("boolean")
    stays = load_risks(consumer, models, not_compared=["kp_pimr"], rates={"network": FITTED_RATE}, groups=GROUPS)
    return consumer.build(*REPORTING, "--warn-error"), stays


@pytest.fixture(scope="module")
def consumer(built):
    return built[0]


@pytest.fixture(scope="module")
def counted(built):
    return (
        built[1]
        .query("status == 'scored' and observed.notna() and model_name != 'kp_pimr'")
        .fillna({"facility_id": "?"})
    )


def median_ratio(cells):
    large = cells.query("expected >= 5")
    return (large["observed"] / large["expected"]).median() or None if len(large) >= 5 else None


def among_peers(cells):
    """Each facility of one period within its group of ten, or else within the network."""
    network = with_limits(cells, median_ratio(cells) or 1)
    members = cells[cells.index.get_level_values("facility_id").map(GROUPS) == "ten"]
    if len(members) < 10:
        return network
    group = with_limits(members, median_ratio(members) or median_ratio(cells) or 1)
    own, whole = (
        rows["observed"].sum() / rows["expected"].sum() if rows["observed"].any() else 0 for rows in (members, cells)
    )
    return pd.concat([network.drop(members.index), group.assign(peer_group_ratio=own / whole if whole else np.nan)])


def with_limits(peers, m):
    """Spiegelhalter's limits around the ratio m, the exact test and the shrunken ratio."""
    o, expected = peers["observed"].to_numpy(float), peers["expected"].to_numpy(float)
    e = m * expected
    z, w, n = 2 * (np.sqrt(o) - np.sqrt(e)), 4 * e, len(peers)
    phi = np.mean(np.clip(z, *np.percentile(z, [10, 90])) ** 2) / 0.679
    tau2 = max(0, (n * phi - (n - 1)) / (w.sum() - (w**2).sum() / w.sum())) if n >= 10 else 0
    limits = {
        f"limit_{level}_{side}": m * np.maximum(0, 1 + sign * norm.ppf(quantile) * np.sqrt(1 / w + tau2)) ** 2
        for level, quantile in (("95", 0.975), ("998", 0.999))
        for side, sign in (("lower", -1), ("upper", 1))
    }
    ratio, flags = o / expected, {}
    for flag, level, tail in (("outlier", "998", 0.001), ("alert", "95", 0.025)):
        high = (ratio > limits[f"limit_{level}_upper"]) & (poisson.sf(o - 1, e) < tail)
        low = (ratio < limits[f"limit_{level}_lower"]) & (poisson.cdf(o, e) < tail)
        flags[flag] = np.select([high, low], ["high", "low"], "?")
    used = expected >= 1
    t = max(
        (0.1 * m) ** 2, np.average(((ratio - m) ** 2 - m / expected)[used], weights=expected[used]) if used.any() else 0
    )
    shrunk = (o + m**2 / t) / (expected + m / t)
    return peers.assign(ratio=ratio, peer_ratio=m, overdispersion=tau2, ratio_shrunk=shrunk, **flags, **limits)


def assert_compared(table, stays, peers):
    keys = [*peers, "period", "facility_id"]
    cells = (
        by_period(stays)
        .groupby(keys)
        .agg(encounters=("observed", "size"), observed=("observed", "sum"), expected=("predicted_risk", "sum"))
    )
    wanted = pd.concat(among_peers(rows) for _, rows in cells.groupby(keys[:-1])).sort_index()
    found = with_period(table.query("encounters > 0")).fillna(dict.fromkeys(["facility_id", "outlier", "alert"], "?"))
    found = found.set_index(keys).sort_index()
    pd.testing.assert_frame_equal(found[wanted.columns], wanted, check_dtype=False, check_index_type=False, rtol=1e-8)
    return wanted


def test_limits_and_flags_equal_an_independent_calculation(consumer, counted):
    wanted = assert_compared(consumer.read("casemix__facility_mortality"), counted, ["model_name"])
    assert wanted.loc[("network", "all", "bad"), "outlier"] == "high"
    assert wanted.loc[("network", "all", "good"), "outlier"] == "low"
    assert wanted.loc["network", "overdispersion"].gt(0).any()
    assert set(wanted.loc["edges", "outlier"]) == {"high", "low", "?"}


def test_the_shrunken_ratio_has_its_gamma_interval(consumer):
    rows = consumer.read("casemix__facility_mortality").query("model_name == 'network' and period_grain == 'all'")
    rows = rows[(rows["ratio_shrunk"] - rows["peer_ratio"]).abs() > 1e-3].dropna(subset="ratio")
    prior = (rows["observed"] - rows["ratio_shrunk"] * rows["expected"]) / (rows["ratio_shrunk"] - rows["peer_ratio"])
    posterior = gamma(rows["observed"] + prior * rows["peer_ratio"], scale=1 / (rows["expected"] + prior))
    np.testing.assert_allclose(rows["ratio_shrunk_upper"], posterior.ppf(0.975), rtol=0.01)
    np.testing.assert_allclose(rows["ratio_shrunk_lower"], posterior.ppf(0.025), atol=0.02)


def test_intervals_are_byars_and_close_to_exact(consumer):
    rows = consumer.read("casemix__facility_mortality").query("ratio_status == 'ok'")
    o, e, z = rows["observed"].astype(float), rows["expected"], norm.ppf(0.975)
    lower = (o * (1 - 1 / (9 * o) - z / (3 * np.sqrt(o))) ** 3).fillna(0)
    np.testing.assert_allclose(rows["ratio_lower"], lower / e)
    np.testing.assert_allclose(
        rows["ratio_upper"], (o + 1) * (1 - 1 / (9 * (o + 1)) + z / (3 * np.sqrt(o + 1))) ** 3 / e
    )
    np.testing.assert_allclose(rows["ratio_upper"], chi2.ppf(0.975, 2 * o + 2) / 2 / e, rtol=0.01)


def test_rates_and_transfers(consumer, counted):
    rows = consumer.read("casemix__facility_mortality").query("period_grain == 'all'").set_index("model_name")
    row, stays = rows.query("facility_id == 'bad'").iloc[0], counted.query("facility_id == 'bad'")
    assert row["standardized_rate"] == pytest.approx(FITTED_RATE * row["ratio"])
    assert row["transfer_share"] == pytest.approx(stays["transferred_out"].mean())
    assert rows.loc["undated", ["transfer_share", "ratio_without_transfers"]].isna().all()


def test_the_published_rate_does_not_give_the_deaths_of_the_fit(consumer):
    rows = consumer.query("select * from casemix__published_mortality where ratio > 0")
    assert set(rows["model_name"]) == {"network"}
    np.testing.assert_allclose(rows["standardized_rate"] / rows["ratio"], 0.0412)


def test_the_ratio_without_transfers_is_on_the_scale_of_the_ratio(consumer, counted):
    def ratio(stays):
        return stays["observed"].sum() / stays["predicted_risk"].sum()

    found = with_period(consumer.read("casemix__facility_mortality")).set_index(["facility_id", "period"])
    for period, stays in by_period(counted.query("model_name == 'network'")).groupby("period"):
        kept = stays[~stays["transferred_out"]]
        wanted = ratio(kept.query("facility_id == 'bad'")) * ratio(stays) / ratio(kept)
        assert found["ratio_without_transfers"].to_dict()["bad", period] == pytest.approx(wanted)


def test_periods_that_the_data_cut_short_are_marked(consumer):
    rows = with_period(consumer.read("casemix__facility_mortality")).query(
        "model_name == 'network' and not is_complete"
    )
    assert set(rows["period"]) == {
        *("year2023-01-01", "quarter2023-01-01", "month2023-01-01"),
        *("year2024-01-01", "quarter2024-01-01", "month2024-02-01"),
    }


@pytest.mark.parametrize("dimension", ["diagnosis_group", "service", "Ward's name"])
def test_dimensions_are_compared_like_facilities(consumer, counted, dimension):
    rows = consumer.query("select * from casemix__dimension_mortality where model_name = 'network'")
    stays = counted.query("model_name == 'network'")
    stays = stays.assign(value=stays[dimension].astype("string").fillna("?"))
    assert_compared(rows.query("dimension == @dimension").fillna({"value": "?"}), stays, ["value"])


def test_measurements_and_surplus_columns_are_no_dimensions(consumer):
    found = consumer.query("select distinct dimension from casemix__dimension_mortality")["dimension"]
    assert set(found) == {"diagnosis_group", "service", "Ward's name", *FLAGS[:8]}


def test_months_sum_to_the_stays(consumer, counted):
    risk = counted["predicted_risk"]
    wanted = counted.assign(encounters=1, expected=risk, variance=risk * (1 - risk)).groupby("model_name")
    columns = ["encounters", "observed", "expected", "variance"]
    found = consumer.read("casemix__mortality_monthly").groupby("model_name")
    np.testing.assert_allclose(found[columns].sum(), wanted[columns].sum().astype(float))


def test_cusum_equals_a_loop(consumer, counted):
    keys = ["model_name", "facility_id", "discharge_date"]
    found = consumer.read("casemix__cusum").fillna({"facility_id": "?"}).sort_values(keys)
    found["discharge_date"] = pd.to_datetime(found["discharge_date"])
    stays = counted.merge(found[[*keys, "reference_ratio", "threshold"]])
    assert len(stays) == counted["discharge_date"].count()
    assert stays.query("model_name != 'network'")["threshold"].eq(ALARM).all()
    assert stays.query("model_name == 'network'")["threshold"].nunique() > 1
    days = stays.assign(
        weight=stays["observed"] * np.log(2)
        - np.log1p((stays["reference_ratio"] * stays["predicted_risk"]).clip(0, 1)),
        saved=stays["predicted_risk"] - stays["observed"],
    ).groupby([*keys, "threshold"])[["weight", "saved"]]
    wanted = []
    for (*_, threshold), series in days.sum().groupby(level=[0, 1, 3]):
        cusum = 0
        for weight, saved in zip(series["weight"], series["saved"].cumsum(), strict=True):
            cusum = max(0, (0 if cusum >= threshold else cusum) + weight)
            wanted.append((cusum, cusum >= threshold, saved))
    np.testing.assert_allclose(found[["cusum", "is_alarm", "expected_minus_observed"]].astype(float), wanted, atol=1e-8)
    alarms = found.groupby("facility_id")["is_alarm"].sum()
    assert alarms["daily"] == 1100
    assert 0 < alarms["wanders"] < alarms["doubled"] < alarms["dire"]


def test_calibration_by_month_covers_every_model(consumer, built):
    stays = built[1].query("model_name == 'kp_pimr'")
    months = stays.assign(brier=(stays["observed"] - stays["predicted_risk"]) ** 2).resample("MS", on="discharge_date")
    found = consumer.read("casemix__calibration_monthly", "month_start").query("model_name == 'kp_pimr'")
    np.testing.assert_allclose(
        found["ratio"], (months["observed"].sum() / months["predicted_risk"].sum()).astype(float)
    )
    np.testing.assert_allclose(found["brier"], months["brier"].mean().astype(float))


def test_low_risk_deaths(consumer, counted):
    wanted = counted.query("observed == 1 and predicted_risk < 0.01")["encounter_id"]
    assert sorted(consumer.read("casemix__low_risk_deaths")["encounter_id"]) == sorted(wanted) != []


def test_cohort_flow_places_each_stay_once(consumer, built):
    stays = built[1].query("model_name == 'network'")
    under_18 = stays["status"] == "under_18"
    unknown = stays["observed"].isna() & ~under_18
    flow = consumer.read("casemix__cohort_flow").query("model_name == 'network'")
    assert dict(flow.groupby("facility_id")["deaths"].sum()) == dict(stays.groupby("facility_id")["observed"].sum())
    assert dict(flow.groupby("status")["encounters"].sum()) == {
        "under_18": under_18.sum(),
        "unknown_outcome": unknown.sum(),
        "counted": sum(~under_18 & ~unknown),
    }


def test_every_analysis_has_an_answer(consumer):
    results = consumer.dbt("compile", "--select", "resource_type:analysis")
    assert len(results) == len(list((REPOSITORY / "analyses").glob("*.sql")))
    for result in results:
        assert len(consumer.query(result.node.compiled_code)), result.node.name


def test_the_last_twelve_months_count_those_without_stays(consumer, counted):
    (result,) = consumer.dbt("compile", "--select", "casemix_last_twelve_months")
    (found,) = consumer.query(result.node.compiled_code).query("model_name == 'gaps'")["expected"]
    stays = counted.query("model_name == 'gaps'")
    last = (stays["discharge_date"].max() + pd.Timedelta(days=1)).to_period("M") - 1
    in_year = stays["discharge_date"].dt.to_period("M").between(last - 11, last)
    assert found == pytest.approx(stays.loc[in_year, "predicted_risk"].sum())
