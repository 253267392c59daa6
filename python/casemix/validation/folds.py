"""Splits a cohort into training and test rows. No patient is in both."""

import numpy as np
from numpy.typing import NDArray

from casemix.errors import CannotFit, CasemixError
from casemix.fitting.cohort import SEED, Cohort
from casemix.fitting.spec import Spec
from casemix.validation.refits import LogOdds, Progress, Refitter

TEST_SHARE = 1 / 3
MOST_FACILITIES_ALONE = 30
ALWAYS_TRAINS, UNUSED = -1, -2


def hold_out(refitter: Refitter, method: str, folds: int, repeats: int, on_progress: Progress | None) -> list[LogOdds]:
    """For each repeat, each row's log odds from the fit that left its fold out."""
    spec, cohort = refitter.spec, refitter.cohort
    assigned = [assign_folds(spec, cohort, method, folds, SEED + repeat) for repeat in range(repeats)]
    held_out = [{step.number: np.full(len(cohort), np.nan) for step in spec.steps} for _ in assigned]
    tasks = [(repeat, fold) for repeat in range(repeats) for fold in np.unique(assigned[repeat]) if fold >= 0]
    results = refitter.run(_test_fold, [(assigned[repeat], fold) for repeat, fold in tasks], on_progress)
    for (repeat, fold), tested in zip(tasks, results, strict=True):
        for step, values in tested.items():
            held_out[repeat][step][assigned[repeat] == fold] = values
    return held_out


def assign_folds(spec: Spec, cohort: Cohort, method: str, folds: int, seed: int = SEED) -> NDArray:
    """(n,) the fold, from 0 up, that tests each row, or ALWAYS_TRAINS or UNUSED."""
    if folds < 2:
        raise CasemixError(f"Cross-validation needs 2 folds or more, not {folds}. Ask for more.")
    match method:
        case "by_facility":
            return _by_facility(cohort, folds)
        case "k_fold":
            return (cohort.patient_ranks(seed) * folds).astype(int)
        case "split":
            return np.where(cohort.patient_ranks() < (spec.holdout or TEST_SHARE), 0, ALWAYS_TRAINS)
        case "temporal":
            return _latest_months(cohort.month)
    raise CasemixError(f'"{method}" holds no rows out. Use by_facility, k_fold, split or temporal.')


def training_rows(cohort: Cohort, assigned: NDArray, fold: int) -> NDArray:
    """(n,) the usable rows of the patients who have no row in the fold."""
    return (assigned != UNUSED) & ~np.isin(cohort.patient, cohort.patient[assigned == fold])


def _test_fold(refitter: Refitter, task: tuple[NDArray, int]) -> LogOdds:
    assigned, fold = task
    try:
        log_odds = refitter.refit(training_rows(refitter.cohort, assigned, fold).astype(int))
    except CannotFit as error:
        raise CannotFit(
            f"{refitter.spec.name} cannot be fitted without one of its folds. {error} "
            "Use k_fold with more folds, or bootstrap."
        ) from error
    return {step: values[assigned == fold] for step, values in log_odds.items()}


def _by_facility(cohort: Cohort, folds: int) -> NDArray:
    """A fold for each facility, or if they are many, `folds` groups of like size. Rows with no facility only train."""
    sizes = cohort.facility.value_counts().drop("", errors="ignore").sort_values(ascending=False, kind="stable")
    names = sizes.index[sizes > 0]
    if len(names) < 2:
        raise CasemixError(
            f"by_facility needs two facilities or more, and this model's rows have {len(names)}. "
            "Map facility_id, or use k_fold."
        )
    place = cohort.facility.set_categories(list(names)).codes.astype(int)
    groups = len(names) if len(names) <= MOST_FACILITIES_ALONE else folds
    return np.where(place < 0, ALWAYS_TRAINS, place % groups)


def _latest_months(month: NDArray) -> NDArray:
    """One fold, of the latest whole months that come nearest to TEST_SHARE of the dated rows."""
    dated = ~np.isnan(month)
    months, rows = np.unique(month[dated], return_counts=True)
    if len(months) < 2:
        raise CasemixError(
            f"temporal needs two months or more, and this model's rows have {len(months)}. "
            "Supply dates over a longer period, or use split."
        )
    later_share = 1 - rows.cumsum()[:-1] / rows.sum()
    last_trained = months[np.abs(later_share - TEST_SHARE).argmin()]
    return np.select([~dated, month > last_trained], [UNUSED, 0], ALWAYS_TRAINS)
