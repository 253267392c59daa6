"""Which stays are one episode, and where its outcome goes."""

import numpy as np
import pandas as pd
import pytest

from support.consumer import table

# Each patient's stays are numbered. `episode` is the first stay of the one that it should be in.
CASES = table("""
    encounter_id,facility_id,admitted_at,discharged_at,transferred_out,transferred_in,died_in_hospital,sex,episode,died
    under7-1,A,2024-03-01 10:00,2024-03-04 20:00,0,0,0,f,1,1
    under7-2,B,2024-03-05 02:59,2024-03-09 11:00,0,0,1,f,1,1
    at7-1,A,2024-03-01 10:00,2024-03-04 20:00,0,0,0,f,1,0
    at7-2,B,2024-03-05 03:00,2024-03-09 11:00,0,0,1,f,2,1
    out12-1,A,2024-03-01 10:00,2024-03-04 20:00,1,0,0,f,1,0
    out12-2,B,2024-03-05 08:00,2024-03-09 11:00,0,0,0,f,1,0
    in12-1,A,2024-03-01 10:00,2024-03-04 20:00,0,0,0,f,1,0
    in12-2,B,2024-03-05 08:00,2024-03-09 11:00,0,1,0,f,1,0
    over12-1,A,2024-03-01 10:00,2024-03-04 20:00,1,0,0,f,1,
    over12-2,B,2024-03-05 08:01,2024-03-09 11:00,0,1,1,f,2,1
    sameday-1,D,2024-03-01,2024-03-04,0,0,0,f,1,1
    sameday-2,B,2024-03-04 22:00,2024-03-09 11:00,0,0,1,f,1,1
    nextday-1,A,2024-03-01 10:00,2024-03-04 23:00,0,0,0,f,1,0
    nextday-2,D,2024-03-05,2024-03-09,0,0,1,f,2,1
    marked-1,D,2024-03-01,2024-03-04,1,0,0,f,1,1
    marked-2,E,2024-03-05,2024-03-09,0,0,1,f,1,1
    twodays-1,D,2024-03-01,2024-03-04,1,0,0,f,1,
    twodays-2,E,2024-03-06,2024-03-09,0,1,1,f,2,1
    oneday-1,E,2024-03-01,2024-03-01,1,0,0,f,1,1
    oneday-2,D,2024-03-01,2024-03-01,0,0,1,f,1,1
    untimed-1,A,2024-03-01 10:00,2024-03-01 15:00,1,0,0,f,1,0
    untimed-2,D,2024-03-01,2024-03-09,0,0,0,f,1,0
    brief-1,A,2024-03-01 10:00,2024-03-01 15:00,1,0,0,f,1,1
    brief-2,D,2024-03-01,2024-03-01,0,1,1,f,1,1
    home-1,A,2024-03-01 10:00,2024-03-04 15:00,1,0,0,f,1,0
    home-2,D,2024-03-04,2024-03-04,0,0,0,f,1,0
    onto-1,D,2024-03-01,2024-03-01,1,0,0,f,1,0
    onto-2,A,2024-03-01 10:00,2024-03-01 15:00,0,0,0,f,1,0
    another-1,A,2024-03-01 10:00,2024-03-04 20:00,0,0,1,f,1,1
    another-2,B,2024-06-03 21:00,2024-06-09 11:00,0,0,0,m,2,0
    nested-1,A,2024-03-01 10:00,2024-03-20 10:00,0,0,0,f,1,0
    nested-2,B,2024-03-05 10:00,2024-03-06 10:00,1,1,0,f,1,0
    nested-3,A,2024-03-10 10:00,2024-03-11 10:00,1,0,0,f,1,0
    onward-1,A,2024-03-01 10:00,2024-03-04 20:00,1,0,0,f,1,
    onward-2,B,2024-03-04 21:00,2024-03-09 11:00,1,1,0,f,1,
    open-1,A,2024-03-01 10:00,2024-03-04 20:00,1,0,0,f,1,
    open-2,B,2024-03-04 21:00,,0,1,,f,1,
    twice-1,A,2024-03-01 10:00,2024-03-04 20:00,1,0,1,f,1,1
    twice-2,B,2024-03-04 21:00,2024-03-09 11:00,0,1,1,f,1,1
    namesake-1,A,2024-03-01 10:00,2024-03-04 20:00,0,0,0,f,1,0
    namesake-2,B,2024-03-03 21:00,2024-03-09 11:00,0,0,1,m,2,1
""").assign(patient_id=lambda rows: rows["encounter_id"].str[:-2], age_years="70")


def random_stays():
    random = np.random.default_rng(0)
    n = 1500
    admitted = pd.Timestamp("2024-05-01 00:30") + pd.to_timedelta(
        random.permutation(n * 2)[:n] % 400 * 3600 + np.arange(n), "s"
    )
    return pd.DataFrame(
        {
            "encounter_id": [f"r{number}" for number in range(n)],
            "patient_id": random.integers(400, size=n) + 100,
            "facility_id": random.choice(["A", "B"], n),
            "admitted_at": admitted,
            "discharged_at": admitted + pd.to_timedelta(random.integers(1, 40, n), "h"),
            "transferred_out": random.random(n) < 0.3,
            "transferred_in": random.random(n) < 0.3,
            "died_in_hospital": False,
        }
    )


@pytest.fixture(scope="module")
def episodes(new_consumer, warehouse):
    stays = pd.concat([CASES.drop(columns=["episode", "died"]), random_stays().astype("string")])
    consumer = new_consumer(warehouse, {"encounters": stays}).build("--select", "+casemix__episodes")
    return consumer.read("casemix__episodes", "encounter_id")


def test_stays_are_linked_by_cihis_rule(episodes):
    found = episodes.loc[CASES["encounter_id"]]
    assert dict(found["episode_id"]) == dict(
        zip(found.index, CASES["patient_id"] + "-" + CASES["episode"], strict=True)
    )
    assert not found["is_impossible"].any()


def test_an_episode_has_one_outcome_which_an_unfollowed_transfer_leaves_unknown(episodes):
    found = episodes.loc[CASES["encounter_id"], "died_in_episode"].map({True: "1", False: "0"}).fillna("")
    assert dict(found) == dict(zip(found.index, CASES["died"].fillna(""), strict=True))
    assert episodes.loc[["over12-2", "in12-2"], "is_untraced_transfer"].tolist() == [True, False]


def test_the_last_episode_is_never_one_after_the_death(episodes):
    found = episodes.loc[["at7-1", "at7-2", "another-1", "another-2"], "is_last_episode"]
    assert found.tolist() == [False, True, True, False]


def test_random_stays_are_linked_as_a_loop_links_them(episodes):
    wanted = {}
    for _, stays in random_stays().sort_values("admitted_at").groupby("patient_id"):
        earlier = []
        for stay in stays.itertuples():
            gaps = [((stay.admitted_at - one.discharged_at) / pd.Timedelta(hours=1), one) for one in earlier]
            if not any(gap < 7 or (gap <= 12 and (one.transferred_out or stay.transferred_in)) for gap, one in gaps):
                earlier = []
            earlier.append(stay)
            wanted[stay.encounter_id] = (earlier[0].encounter_id, len(earlier))
    found = episodes.loc[list(wanted)]
    assert list(zip(found["episode_id"], found["place_in_episode"], strict=True)) == list(wanted.values())
    assert found["place_in_episode"].max() > 2
