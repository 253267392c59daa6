"""The one fitter: any spec, on any weighting of one cohort's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from casemix.errors import CannotFit
from casemix.fitting.coefficients import Estimates, estimates_by_stratum, table_of
from casemix.fitting.cohort import Cohort
from casemix.fitting.design import Column, columns_of
from casemix.fitting.estimation import estimate
from casemix.fitting.fitted import KEY, Fit
from casemix.fitting.pools import learn_pools, rows_by_stratum
from casemix.fitting.rarity import rare_columns, without_rare_tests
from casemix.fitting.remarks import notes_on, warnings_on
from casemix.fitting.sample import Sample
from casemix.fitting.scoring import step_log_odds
from casemix.fitting.shrinkage import shrink
from casemix.fitting.spec import Spec, Step, Term
from casemix.selection.methods import select


class Learner:
    """Fits a spec to a cohort. What does not depend on the outcome is prepared once, for all replicates."""

    def __init__(self, spec: Spec, cohort: Cohort) -> None:
        self.spec, self.cohort = spec, cohort
        self._steps = list(_prepare(spec.steps, cohort))

    def fit(self, weights: NDArray | None = None, *, start: Fit | None = None, inference: bool = True) -> Fit:
        """Learn everything that depends on the outcome, from the rows with a positive weight alone.

        weights: (n,) how many times each row counts.
        start: an earlier fit, which saves iterations and does not change the result.
        inference: whether to add standard errors, intervals, notes and warnings.
        """
        cohort, starts = self.cohort, estimates_by_stratum(start)
        weights = np.ones(len(cohort)) if weights is None else weights.astype(float)
        fit = Fit(pd.DataFrame(columns=KEY))
        found: dict[int, dict[str, Estimates]] = {}
        strata: dict[str, Estimates] = {}
        for before, prepared in zip([None, *self._steps], self._steps, strict=False):
            step = prepared.step
            label = f"Step {step.number}: " if len(self._steps) > 1 else ""
            w = weights * cohort.reached.get(step.number, True)
            if not 0 < w @ cohort.outcome < w.sum():
                if inference and w.any():
                    fit.warnings.append(label + "Not fitted, since all who reached it had the same outcome.")
                continue
            if step.strata:
                fit.pools[step.number] = learn_pools(step.strata, cohort, w)
            if before and any(term.kind == "risk" for term in step.terms):
                prepared = replace(prepared, risk=self.log_odds(fit)[before.step.number])
            rejected = prepared.not_inherited_from(strata)
            found[step.number] = strata = {
                name: prepared.fit(rows, w[rows], rejected, starts[step.number, name], inference)
                for name, rows in rows_by_stratum(step, fit, cohort, w).items()
            }
            fit = replace(fit, coefficients=table_of(found))
            if inference:
                fit.notes.extend(label + note for note in notes_on(step, strata))
                fit.warnings.extend(label + warning for warning in warnings_on(strata))
        if not found:
            raise CannotFit("Every row has the event." if weights @ cohort.outcome else "There are no events.")
        return fit

    def log_odds(self, fit: Fit) -> dict[int, NDArray]:
        """For each step, (n,) from the fit's plain rows alone; NaN where it was not reached or fitted."""
        scores, risk = {}, None
        for prepared in self._steps:
            scores[prepared.step.number] = risk = step_log_odds(fit, prepared.step, self.cohort, risk)
        return scores


@dataclass
class _PreparedStep:
    """A step on a cohort.

    step: with the terms of the steps before it among its own, if it is cumulative.
    inherited: the columns of those terms.
    risk: (n,) the log odds of the step before, once that is fitted.
    """

    step: Step
    cohort: Cohort
    inherited: list[Column]
    risk: NDArray | None = None

    @cached_property
    def design(self) -> Sample:
        return Sample.of([term for term in self.step.terms if not term.shrink], self.cohort, self.risk)

    def not_inherited_from(self, before: dict[str, Estimates]) -> set[Column]:
        kept = {column.group for estimates in before.values() for column in estimates.columns}
        return {column for column in self.inherited if column.group not in kept}

    def fit(self, rows: NDArray, w: NDArray, rejected: set[Column], start: dict, inference: bool) -> Estimates:
        """One stratum: these rows of the cohort, with the weights w."""
        step, is_shrunk = self.step, any(term.shrink for term in self.step.terms)
        rejected = rejected.union(rare_columns(step.terms, self.cohort, rows, w))
        if is_shrunk and not step.selection:
            return shrink(step, self.cohort, self.risk, rows, w, rejected)
        sample, references = self.design.take(rows, w).contrasts(rejected)
        if step.selection:
            offered, sample = sample, select(sample, self.cohort, step.selection)
            rejected = rejected | (set(offered.columns) - set(sample.columns))
        if is_shrunk:
            return shrink(step, self.cohort, self.risk, rows, w, rejected)
        return estimate(sample, step, self.cohort, start, inference).with_references(references)


def _prepare(steps: Sequence[Step], cohort: Cohort) -> Iterator[_PreparedStep]:
    terms: tuple[Term, ...] = ()
    for step in steps:
        own = {term.name for term in step.terms}
        inherited = [replace(term, candidate=False) for term in terms if step.cumulative and term.name not in own]
        terms = (*inherited, *step.terms)
        common = without_rare_tests(terms, cohort)
        yield _PreparedStep(replace(step, terms=terms), common, columns_of(inherited, common))
