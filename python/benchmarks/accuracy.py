"""Held-out results on real data."""

import io
import itertools
from contextlib import redirect_stdout

import duckdb
import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from casemix.fitting.learner import Learner
from casemix.storage.models import ModelStore
from casemix.validation.folds import assign_folds
from casemix.warehouse.cohorts import read_data
from casemix.warehouse.project import Project
from support.consumer import REPOSITORY, SHARED_DATA, casemix

FOLDS = 5
# Each file of docs/examples, its data, and the repeats of its cross-validation.
EXAMPLES = {
    "nhds": ("nhds/source", 1),
    "sao_paulo_infarction": ("sao_paulo/contract", 1),
    "sao_paulo_pediatric": ("sao_paulo/contract", 10),
    "uci_mi": ("uci_mi", 1),
    "vitaldb": ("vitaldb", 10),
}


def against_lightgbm(folder, cases):
    """São Paulo's adults, in five folds of whole facilities. LightGBM gets the best of eight settings."""
    if not SHARED_DATA.is_dir():
        return
    assert casemix("run", SHARED_DATA / "sao_paulo/contract", "--out", folder).status == 0
    models = ModelStore.read(folder / "seeds/casemix").in_use({})
    pooled = models["pooled_inpatient"].spec
    steps = [step | {"hospital_effects": False} for step in pooled["steps"]]
    specs = {
        "kp_inpatient": models["kp_inpatient"].spec | {"episodes": True},  # for the same rows
        "pooled_inpatient": pooled,
        "With complications, and no hospital effects": pooled | {"chronic_only": False, "steps": steps},
    }
    with redirect_stdout(io.StringIO()), Project(folder) as project:
        data = {name: read_data(project, spec) for name, spec in specs.items()}
    cohort = data["pooled_inpatient"].cohort
    fold = assign_folds(data["pooled_inpatient"].spec, cohort, "by_facility", FOLDS)
    features = cohort.variables.loc[:, ~cohort.variables.columns.str.contains("_by_|levels of|_spline_|_x_")]
    features = features.assign(**{name: cohort.variables[name] for name in ["age_years_by_body_system"]})

    def held_out(predict, most):
        scores = np.empty(len(cohort))
        for number in range(FOLDS):
            rows = np.random.default_rng(number).permutation(np.flatnonzero(fold != number))[:most]
            scores[fold == number] = predict(np.isin(np.arange(len(cohort)), rows))[fold == number]
        return roc_auc_score(cohort.outcome, scores)

    def ours(name):
        learner = Learner(data[name].spec, data[name].cohort)
        return lambda rows: learner.log_odds(learner.fit(rows.astype(np.int8), inference=False))[1]

    def boosted(leaves, rounds, smoothing):
        settings = {"objective": "binary", "learning_rate": 0.05, "num_leaves": leaves, "cat_smooth": smoothing}
        settings |= {"feature_fraction": 0.5, "min_data_in_leaf": 50, "lambda_l2": 10, "verbose": -1, "seed": 1}
        return lambda rows: lightgbm.train(
            settings, lightgbm.Dataset(features[rows], cohort.outcome[rows]), rounds
        ).predict(features)

    for label, most in (("Four fifths", None), ("15,000 stays", 15_000)):
        grid = itertools.product((7, 31), (120, 300), (10, 50))
        c = {name: held_out(ours(name), most) for name in data}
        c["LightGBM"] = max(held_out(boosted(*settings), most) for settings in grid)
        yield {"Fitted on": label} | {name: f"{value:.4f}" for name, value in c.items()}


def examples(folder, cases):
    for example, (data, repeats) in EXAMPLES.items() if SHARED_DATA.is_dir() else ():
        out, settings = folder / example, (REPOSITORY / f"docs/examples/{example}.yml").read_text()
        assert casemix("run", SHARED_DATA / data, "--out", out, "--vars", settings).status == 0
        if repeats > 1:
            names = [name for name in ModelStore.read(out / "seeds/casemix").latest if f" {name}:" in settings]
            assert casemix("validate", *names, "--replicates", repeats, "--project-dir", out).status == 0
        with duckdb.connect(out / "casemix.duckdb") as database:
            rows = database.sql("""
                select
                    model_name, method, step, subgroup,
                    any_value(value) filter (metric = 'events')::integer as events,
                    any_value(format('{:.3f} ({:.3f} to {:.3f})', value, lower_bound, upper_bound))
                        filter (metric = 'c_statistic') as c,
                    any_value(format('{:.3f}', value)) filter (metric = 'base_c_statistic') as base
                from casemix__model_metrics
                where method <> 'apparent' and subgroup in ('overall', 'score:asa_class')
                group by all order by all
            """).df()
        for row in rows.astype(object).where(pd.notna, None).to_dict("records"):
            yield {"Example": example} | row
