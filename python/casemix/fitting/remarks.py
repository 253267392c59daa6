"""Sentences for the model card about one fitted step. They give no count of events, which may be small."""

from collections.abc import Iterator

from casemix.fitting.coefficients import Estimates
from casemix.fitting.fitted import UNSTRATIFIED
from casemix.fitting.imputation import IMPUTATIONS
from casemix.fitting.pools import POOLS
from casemix.fitting.spec import Step

MIN_EVENTS_PER_TERM = 10
_MAX_NAMES = 8


def notes_on(step: Step, strata: dict[str, Estimates]) -> Iterator[str]:
    if step.strata:
        pooled = sum(name in POOLS for name in strata)
        yield (
            f"Levels of {step.strata.variable} with a fit of their own: {len(strata) - pooled}. "
            f"Pools of the levels with fewer than {step.strata.min_events} events: {pooled}."
        )
    columns = [column for estimates in strata.values() for column in estimates.columns]
    if step.selection:
        kept = [" ".join(filter(None, column.group)) for column in columns if column.term.candidate]
        yield f"Selection by {step.selection['method']} kept {_listed(kept) or 'no candidate'}."
    names = {column.term.name for column in columns}
    dropped = [term.name for term in step.terms if not term.candidate and term.name not in names]
    if dropped and not step.cumulative:
        yield f"Dropped as constant, collinear or too rare: {_listed(dropped)}."
    if any("degrees_of_freedom" in estimates.values for estimates in strata.values()):
        yield f"Estimates are pooled over {IMPUTATIONS} imputations by chained equations."
    if separated := [name for name, estimates in strata.items() if estimates.separated]:
        yield f"Separation called for Firth's penalty{_where(separated)}."
    for name, estimates in strata.items():
        if estimates.spreads:
            spreads = ", ".join(f"{term} {spread:.2f}" for term, spread in estimates.spreads.items())
            yield f"Shrinkage{_where([name])}, as prior standard deviations in log odds: {spreads}."


def warnings_on(strata: dict[str, Estimates]) -> Iterator[str]:
    def terms(estimates: Estimates) -> int:
        free = (estimates.values["estimate"] != 0) & [not column.term.shrink for column in estimates.columns]
        return int(free.sum()) - 1

    if few := [name for name, found in strata.items() if found.events < MIN_EVENTS_PER_TERM * terms(found)]:
        yield (
            f"There are fewer than {MIN_EVENTS_PER_TERM} events for each term{_where(few)}, "
            "so the risks may be too extreme. Judge the model by its held-out results."
        )


def _where(strata: list[str]) -> str:
    return "" if strata == [UNSTRATIFIED] else f" in {_listed(strata)}"


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    rest = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + rest
