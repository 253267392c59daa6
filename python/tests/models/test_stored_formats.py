"""Seeds as a released casemix stored them, from simulated stays. Never regenerate them: they must go on working."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from casemix.storage.models import ModelStore
from support.consumer import table

FORMAT_1 = Path(__file__).with_name("format_1")


def test_format_1_opens_whole_and_gives_the_risks_that_it_gave(new_consumer):
    stays = pd.read_csv(FORMAT_1 / "scored_stays.csv", dtype={"encounter_id": str})
    diagnoses = table("encounter_id,code,code_system,is_principal\n0,J18.9,icd10cm,true")
    tables = {"encounters": stays, "diagnoses": diagnoses}
    consumer = new_consumer("duckdb", tables, casemix_passthrough=["unit", "pulse"])
    assert consumer.casemix("init").status == 0
    for seed in FORMAT_1.glob("casemix_*.csv"):
        shutil.copy(seed, consumer.folder / "seeds/casemix")
    consumer.build("--select", "+tag:casemix_risk")

    risks = consumer.read("casemix__mortality_risk", ["model_name", "encounter_id"])["predicted_risk"]
    models = ModelStore.read(FORMAT_1).in_use({})
    assert set(models) == set(consumer.read("casemix__model_metrics")["model_name"]) == {"imputed", "stratified"}
    for name in models:
        np.testing.assert_allclose(risks[name][stays["encounter_id"]], stays[name], rtol=1e-12)
    assert consumer.read("casemix__diagnosis_groups", "encounter_id").loc["0", "diagnosis_group"] == "INF002"
