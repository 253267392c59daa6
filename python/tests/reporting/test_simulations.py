"""How often the SQL flags the right hospitals. For the docs, set CASEMIX_TEST_NETWORKS=40 and add -s."""

import os

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support.risks import load_risks, reporting_consumer, simulate

NETWORKS = int(os.environ.get("CASEMIX_TEST_NETWORKS", "1"))


# The spread of the hospitals' log odds, the odds that all share, and the years.
KINDS = {"planted": (0.1, 1, 1), "even": (0, 1, 1), "up": (0.1, 1.5, 1), "down": (0.1, 0.8, 1), "spread": (0.2, 1, 3)}


def network(seed, kind):
    """100 hospitals of 5,000 stays a year. Unless even, one has half the odds, and one twice in the last year."""
    spread, shared_odds, years = KINDS[kind]
    random = np.random.default_rng([seed, list(KINDS).index(kind)])
    effects = (kind != "even") * np.r_[np.log([2, 0.5]), random.normal(0, spread, 98)]
    facility = np.arange(100).repeat(5000 * years)
    day = random.integers(0, 365 * years, len(facility), np.int32)
    log_odds = random.normal(-3.6, 1.2, len(facility))
    effect = effects[facility] * ((facility > 0) | (day >= 365 * (years - 1))) + np.log(shared_odds)
    died = random.random(len(facility)) < expit(log_odds + effect)
    return pd.DataFrame({"facility": facility, "day": day, "risk": expit(log_odds), "died": died})


@pytest.fixture(scope="module")
def found(new_consumer):
    consumer = reporting_consumer(new_consumer, "duckdb")
    models = {f"{kind}_{seed}": (seed, kind) for kind in KINDS for seed in range(NETWORKS)}
    load_risks(consumer, dict.fromkeys(models, simulate(0, {"h": 1})))
    for name, settings in models.items():
        network(*settings).to_parquet(consumer.folder / f"{name}.parquet")
    consumer.query(f"""
        drop table casemix__mortality_risk;
        create view casemix__mortality_risk as
        select
            '' as encounter_id, parse_filename(filename, true) as model_name, 'v1' as model_version,
            cast(facility as text) as facility_id, '' as diagnosis_group, date '2024-01-01' + day as discharge_date,
            risk as predicted_risk, cast(died as integer) as observed, 'scored' as status, died as has_event
        from read_parquet('{consumer.folder}/*.parquet', filename = true)
    """)
    consumer.build("--select", "+casemix__cusum,tag:casemix_reporting")
    rows = consumer.query("""
        select
            split_part(model_name, '_', 1) as kind,
            case facility_id when '0' then 'twice' when '1' then 'half' else 'others' end as hospital,
            avg((outlier is not distinct from 'high')::int) as high,
            avg((outlier is not distinct from 'low')::int) as low,
            avg(alarmed::int) as alarmed,
            string_agg(distinct coalesce(drift, 'none')) as drift
        from casemix__facility_mortality
        natural join (select model_name, facility_id, bool_or(is_alarm) as alarmed from casemix__cusum group by all)
        natural join (select model_name, period_grain, drift from casemix__drift)
        where period_grain = 'all'
        group by all
    """)
    rows = rows.set_index(["kind", "hospital"]).sort_index()
    print(rows.to_string())
    return rows


@pytest.mark.parametrize(("kind", "drift"), [("planted", "none"), ("up", "high"), ("down", "low")])
def test_planted_hospitals_are_flagged_and_few_others_however_all_drift(found, kind, drift):
    assert min(found.loc[(kind, "twice"), "high"], found.loc[(kind, "half"), "low"]) >= 0.95
    # One chance outlier in a short run is already over the rate.
    assert found.loc[(kind, "others"), ["high", "low"]].sum() <= max(0.004, 1.01 / (98 * NETWORKS))
    assert found.loc[(kind, "others"), "drift"] == drift


@pytest.mark.parametrize("kind", ["planted", "up", "down", "spread"])
def test_the_cusum_catches_a_doubling_with_few_false_alarms(found, kind):
    assert found.loc[(kind, "twice"), "alarmed"] >= 0.95
    assert found.loc[(kind, "others"), "alarmed"] <= 0.03


def test_hospitals_that_are_as_expected_hardly_ever_raise_an_alarm(found):
    assert found.loc[("even", "others"), "alarmed"] <= 0.011
