"""Fitting and validation at the papers' sizes, on one thread."""

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from benchmarks.timing import REPEATS, in_r, ratio, seconds
from casemix.fitting.cohort import Cohort, Items
from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec, Step, Strata, Term
from casemix.validation.methods import validate
from tests.statistics.plain_stepwise import plain_stepwise


def _on_one_thread(job):
    """threadpoolctl's own decorator would let go before a generator starts."""

    def limited(*arguments):
        with threadpool_limits(1):
            yield from job(*arguments)

    return limited


def _cohort(rng, log_odds, variables, items=None):
    size = len(log_odds)
    outcome = (rng.random(size) < expit(log_odds)).astype(np.int8)
    facility = pd.Categorical(rng.integers(0, 28, size).astype(str))
    return Cohort(outcome, np.arange(size), facility, np.full(size, np.nan), variables, items or {})


@_on_one_thread
def fit_and_bootstrap(folder, cases):
    """Roberts's cohort: 938,103 stays in 56 strata, with 11 terms on the scales of kp_inpatient's."""
    rng, size = np.random.default_rng(1), 938_103
    age_squared, laps, charlson = (
        np.clip(rng.normal(70, 16, size), 18, 100) ** 2,
        rng.gamma(1.5, 12, size),
        rng.poisson(1.2, size),
    )
    columns = [
        age_squared,
        *(np.maximum(age_squared - knot, 0) ** 3 / 5e7 for knot in (2000, 4000, 5500)),
        laps,
        charlson,
    ]
    columns += [
        rng.random(size) < 0.5,
        rng.random(size) < 0.9,
        age_squared * laps,
        age_squared * charlson,
        laps * charlson,
    ]
    variables = pd.DataFrame({f"x{number}": column for number, column in enumerate(columns)}, dtype=float)
    shares = 1 / np.arange(3, 59)
    stratum = rng.choice(56, size, p=shares / shares.sum())
    log_odds = -4.9 + rng.normal(0, 0.4, 56)[stratum] + 0.00022 * age_squared + 0.035 * laps + 0.2 * charlson
    cohort = _cohort(rng, log_odds, variables.assign(stratum=pd.Categorical([f"s{number}" for number in stratum])))
    spec = Spec("kp", (Step(tuple(map(Term, variables)), strata=Strata("stratum", 100)),))

    fitting, fit = seconds(lambda: Learner(spec, cohort).fit(), REPEATS)
    with parallel_config(backend="sequential"):
        few, many = (seconds(lambda n=n: validate(spec, cohort, fit, "bootstrap", replicates=n))[0] for n in (10, 40))
    replicate = (many - few) / 30

    cohort.variables[["stratum"]].assign(y=cohort.outcome).join(variables).to_csv(folder / "cohort.csv", index=False)
    rms = in_r("rms", folder / "cohort.csv")
    for name, theirs in rms.get("coefficients", {}).items():
        ours = fit.coefficients.loc[fit.coefficients["stratum"] == name, "estimate"]
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-6)
    for job, ours, key in (
        ("Fit, with standard errors", fitting, "fit"),
        ("One bootstrap replicate", replicate, "replicate"),
    ):
        yield {
            "Job": job,
            "casemix (s)": ours,
            "rms (s)": rms.get(key),
            "rms / casemix": ratio(rms.get(key), ours),
        }


@_on_one_thread
def stepwise(folder, cases):
    """van Walraven's derivation: 137,730 stays and 212 candidate procedures, 40 of which matter."""
    rng, size, candidates = np.random.default_rng(2), 137_730, 212
    flags = rng.random((size, candidates)) < rng.uniform(0.002, 0.02, candidates)
    effects = np.where(np.arange(candidates) < 40, rng.uniform(0.4, 1.5, candidates), 0)
    risk = rng.normal(-4.6, 1.4, size)
    items = {"procedures": Items([str(number) for number in range(candidates)], sparse.csc_array(flags.astype(float)))}
    cohort = _cohort(rng, risk + flags @ effects, pd.DataFrame({"risk": risk}), items)
    step = Step(
        (Term("risk"), Term("procedures", "flags", candidate=True)), selection={"method": "stepwise", "enter": 0.05}
    )

    ours, fit = seconds(lambda: Learner(Spec("pimr", (step,)), cohort).fit())
    theirs, kept = seconds(lambda: plain_stepwise(cohort.outcome, risk, flags.astype(float), 0.05, 0.05))
    assert set(fit.coefficients["level"].dropna().astype(int)) == set(kept)
    yield {
        "Kept": len(kept),
        "casemix (s)": ours,
        "Plain statsmodels (s)": theirs,
        "statsmodels / casemix": theirs / ours,
    }
