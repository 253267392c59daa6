"""Small cohorts for the tests of the fitter."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import sparse
from scipy.special import expit

from casemix.fitting.cohort import Cohort, Items
from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec, Step, Term

R_RESULTS = json.loads(Path(__file__).with_name("fitting_reference.json").read_text())


def cohort_of(outcome, items=None, **variables):
    """One patient a row, without dates. Text becomes a category."""
    n = len(outcome)
    table = pd.DataFrame(variables, index=range(n))
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    outcome = np.asarray(outcome, dtype=np.int8)
    return Cohort(outcome, np.arange(n), pd.Categorical([""] * n), np.full(n, np.nan), table, items or {})


def flags_of(table, names=None):
    return Items(names or [f"f{j}" for j in range(table.shape[1])], sparse.csc_array(table.astype(float)))


def values_of(table, names):
    """NaN is absent, and zero is stored."""
    known = np.nonzero(~np.isnan(table))
    return Items(names, sparse.csc_array((table[known], known), table.shape))


def rows_of(cohort, rows):
    return replace(
        cohort,
        outcome=cohort.outcome[rows],
        patient=cohort.patient[rows],
        facility=cohort.facility[rows],
        month=cohort.month[rows],
        variables=cohort.variables.iloc[rows],
        items={name: Items(items.names, items.values[rows]) for name, items in cohort.items.items()},
    )


def draw(random, log_odds):
    return random.random(len(log_odds)) < expit(log_odds)


def learner_of(cohort, *terms, **step):
    """A model of one step; a name stands for a plain number."""
    terms = tuple(Term(term) if isinstance(term, str) else term for term in terms)
    return Learner(Spec("test", (Step(terms, **step),)), cohort)


def by_name(fit, column="estimate"):
    """A column of the coefficients, by level where there is one, and else by term."""
    table = fit.coefficients
    return table[column].set_axis(table["level"].where(table["level"].notna(), table["term"]))


def statsmodels_fit(outcome, *columns):
    x = np.column_stack([np.ones(len(outcome)), *columns])
    return sm.Logit(np.asarray(outcome, dtype=float), x).fit(disp=False, tol=1e-12, maxiter=100)
