import numpy as np
import pytest

from casemix.fitting.pools import HIGH, LOW, MIDDLE, learn_pools
from casemix.fitting.spec import Strata
from tests.statistics.cohorts import cohort_of


def pools_of(events):
    """Each level has 100 rows, and stands alone with 50 events."""
    outcome = np.concatenate([np.arange(100) < count for count in events.values()])
    cohort = cohort_of(outcome, group=np.repeat(list(events), 100))
    return learn_pools(Strata("group", 50), cohort, np.ones(len(cohort)))


@pytest.mark.parametrize(
    ("events", "strata", "unseen"),
    [
        ([50, 1, 2, 3, 4, 5, 6, 7, 49], ["a", LOW, LOW, LOW, LOW, MIDDLE, MIDDLE, HIGH, HIGH], MIDDLE),
        ([0, 0, 0, 0, 1, 2, 3, 4], [MIDDLE] * 6 + [HIGH] * 2, MIDDLE),
        ([0, 0, 0, 0, 0, 0, 0, 9], [HIGH] * 8, HIGH),
        ([5, 20], [LOW, HIGH], LOW),
        ([5, 5], [MIDDLE, MIDDLE], MIDDLE),
        ([90, 60, 0], ["a", "b", "b"], "b"),
        ([90, 60, 70], ["a", "b", "c"], "c"),
        ([100, 0], [MIDDLE, MIDDLE], MIDDLE),
    ],
)
def test_every_stratum_has_both_outcomes(events, strata, unseen):
    names = "abcdefghi"[: len(events)]
    assert pools_of(dict(zip(names, events, strict=True))) == {
        **dict(zip(names, strata, strict=True)),
        None: unseen,
    }


@pytest.mark.parametrize(("events", "stratum"), [(20, HIGH), (60, "missing")])
def test_the_missing_level_is_like_any_other(events, stratum):
    assert pools_of({"": events, "a": 5})[""] == stratum


def test_a_level_of_a_few_rows_is_not_named_and_is_pooled_as_an_unseen_one():
    group = np.repeat(["a", "b", "c", "died", "four"], [100, 100, 100, 1, 4])
    outcome = np.r_[np.arange(100) < 1, np.arange(100) < 5, np.arange(100) < 20, 1, 1, 1, 1, 0]
    pools = learn_pools(Strata("group", 50), cohort_of(outcome, group=group), np.ones(len(group)))
    # All five rates set the percentiles, as in the paper: the median is c's.
    assert pools == {"a": LOW, "b": LOW, "c": MIDDLE, None: MIDDLE}
