"""What the fitter takes: a resolved spec's terms as variables."""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from casemix.specs.choices import Imputation


@dataclass(frozen=True)
class Term:
    """One variable of a model, and how it enters.

    kind:
        number: `Cohort.variables[name]`; with `by`, one slope for each level of that variable.
        category: `Cohort.variables[name]`, an effect for each level.
        flags: `Cohort.items[name]`, an effect for each item; a row without the item has 0.
        values: `Cohort.items[name]`, a slope for each item; a row without the item is missing.
        risk: the log odds of the step before.
    group: terms of one group, such as a spline's, are selected together. Items are selected singly.
    shrink: the estimates are penalised, by an amount that cross-validation chooses.
    candidate: the step's selection decides whether it stays; other terms always do.
    variants_after: items whose names differ only after the last such text are counted together.
    """

    name: str
    kind: Literal["number", "category", "flags", "values", "risk"] = "number"
    group: str | None = None
    by: str | None = None
    shrink: bool = False
    candidate: bool = False
    variants_after: str | None = None


@dataclass(frozen=True)
class Strata:
    """One fit for each level of `variable` with `min_events`; the other levels are pooled by event rate."""

    variable: str
    min_events: int


@dataclass(frozen=True)
class Step:
    """One logistic model.

    number: 0 is a base whose risk only feeds step 1; steps from 1 on are reported.
    selection: `method` and that method's options.
    cumulative: the step starts from the terms that the step before kept, and adds its own.
    scale: numbers and values are put on 0 to 1.
    bootstrap_intervals: replicates for the intervals of the estimates, or 0 for none.
    hospital_effects: with shrunk terms, each facility has an intercept in the fit, and none in the risks.
    """

    terms: tuple[Term, ...]
    number: int = 1
    strata: Strata | None = None
    selection: dict[str, Any] | None = None
    imputation: Imputation | None = None
    cumulative: bool = False
    scale: bool = False
    bootstrap_intervals: int = 0
    hospital_effects: bool = False


@dataclass(frozen=True)
class Spec:
    """A model: its steps in order, and the share of patients that it never sees."""

    name: str
    steps: tuple[Step, ...]
    holdout: float = 0.0

    @classmethod
    def from_resolved(cls, resolved: dict[str, Any]) -> Self:
        def step(part: dict[str, Any]) -> Step:
            terms = tuple(_pick(Term, term) for term in part["terms"])
            strata = _pick(Strata, part["strata"]) if part["strata"] else None
            return _pick(Step, part | {"terms": terms, "strata": strata})

        return _pick(cls, resolved | {"steps": tuple(map(step, resolved["steps"]))})


def _pick(kind: Any, values: dict[str, Any]) -> Any:
    return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})
