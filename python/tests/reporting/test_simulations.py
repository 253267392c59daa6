"""How often the SQL flags the right hospitals. For the docs, set CASEMIX_TEST_NETWORKS=100 and add -s."""

import os

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support.risks import load_risks, reporting_consumer, simulate

NETWORKS = int(os.environ.get("CASEMIX_TEST_NETWORKS", "2"))


def network(seed, planted):
    """100 hospitals of 5,000 stays in a year. If planted, their log odds spread by 0.1, and two stand out."""
    random = np.random.default_rng([seed, planted])
    effects = planted * np.r_[np.log([2, 0.5]), random.normal(0, 0.1, 98)]
    facility = np.arange(100).repeat(5000)
    log_odds = random.normal(-3.6, 1.2, len(facility))
    died = random.random(len(facility)) < expit(log_odds + effects[facility])
    day = random.integers(0, 365, len(facility), np.int32)
    return pd.DataFrame({"facility": facility, "day": day, "risk": expit(log_odds), "died": died})


@pytest.fixture(scope="module")
def rates(new_consumer):
    consumer = reporting_consumer(new_consumer, "duckdb")
    models = {f"planted{seed}": (seed, True) for seed in range(NETWORKS)}
    models |= {f"even{seed}": (seed, False) for seed in range(NETWORKS // 5 + 1)}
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
    consumer.build("--select", "+casemix__facility_mortality,tag:casemix_reporting", "1+casemix__cusum")
    rows = consumer.query("""
        select model_name like 'planted%' as planted, cast(facility_id as integer) as facility, outlier, alarmed
        from casemix__facility_mortality
        natural join (select model_name, facility_id, bool_or(is_alarm) as alarmed from casemix__cusum group by all)
        where period_grain = 'all'
    """)
    twice, half, others = (rows.query(f"planted and facility {test}") for test in ("== 0", "== 1", "> 1"))
    found = {
        "twice flagged": twice["outlier"].eq("high").mean(),
        "half flagged": half["outlier"].eq("low").mean(),
        "others flagged": others["outlier"].notna().mean(),
        "twice alarmed": twice["alarmed"].mean(),
        "others alarmed": others["alarmed"].mean(),
        "even alarmed": rows.query("not planted")["alarmed"].mean(),
    }
    print(found)
    return found


def test_planted_hospitals_are_flagged_and_few_others(rates):
    assert min(rates["twice flagged"], rates["half flagged"]) >= 0.99
    assert rates["others flagged"] <= 0.004


def test_the_cusum_catches_a_doubling_with_few_false_alarms(rates):
    assert rates["twice alarmed"] >= 0.99
    assert rates["even alarmed"] <= 0.01
