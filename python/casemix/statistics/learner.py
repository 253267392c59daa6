"""The one fitter: any spec, on any weighting of one cohort's rows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from casemix.errors import CannotFit
from casemix.statistics.cohort import Cohort
from casemix.statistics.design import Sample, levels_of, without_references
from casemix.statistics.fitted import INTERCEPT, KEY, UNSTRATIFIED, Fit
from casemix.statistics.logistic import regress
from casemix.statistics.pools import pool_levels
from casemix.statistics.scoring import step_log_odds
from casemix.statistics.spec import Spec


class Learner:
    def __init__(self, spec: Spec, cohort: Cohort) -> None:
        self.spec, self.cohort = spec, cohort

    def fit(self, weights: NDArray | None = None, *, start: Fit | None = None, inference: bool = True) -> Fit:
        cohort = self.cohort
        weights = np.ones(len(cohort)) if weights is None else weights.astype(float)
        table, pools, risk = [], {}, None
        for step in self.spec.steps:
            w = weights * cohort.reached.get(step.number, True)
            if not 0 < w @ cohort.outcome < w.sum():
                raise CannotFit("Every row has the same outcome.")
            design = Sample.of(step.terms, cohort, risk)
            stratum = np.full(len(cohort), UNSTRATIFIED)
            if step.strata:
                levels, codes = levels_of(cohort, step.strata.variable)
                counts = (np.bincount(codes, v, len(levels)) for v in (w, w * cohort.outcome))
                pools[step.number] = pool = pool_levels(levels, *counts, step.strata.min_events)
                stratum = np.array([pool.get(level, pool[None]) for level in levels])[codes]
            for name in np.unique(stratum[w > 0]).tolist():
                rows = np.flatnonzero((stratum == name) & (w > 0))
                sample, references = without_references(design.take(rows, w[rows]))
                found = regress(sample.dense(), sample.y, sample.w)
                keys = [(INTERCEPT, None), *(column.key for column in sample.columns)]
                errors = np.sqrt(found.covariance.diagonal())
                table += [
                    (step.number, name, *keys[j], found.estimates[j], errors[j])
                    for j in np.flatnonzero(np.r_[True, found.used])
                ]
                table += [(step.number, name, *column.key, 0.0, np.nan) for column in references]
            fit = Fit(pd.DataFrame(table, columns=[*KEY, "estimate", "std_error"]), pools)
            risk = step_log_odds(fit, step, cohort, risk)
        return fit

    def log_odds(self, fit: Fit) -> dict[int, NDArray]:
        scores, risk = {}, None
        for step in self.spec.steps:
            scores[step.number] = risk = step_log_odds(fit, step, self.cohort, risk)
        return scores
