"""Every model on each warehouse, against DuckDB. docs/warehouses.md says what each check proves."""

import shutil

import numpy as np
import pandas as pd
import pytest

from casemix.demo.hospitals import VARIABLES, simulate
from casemix.storage.models import SEED, ModelStore

pytestmark = pytest.mark.slow

AWKWARD = "st mary's \\ 100%"
SETTINGS = VARIABLES | {
    "casemix_models": {"by_race": {"outcome": "died_in_hospital", "terms": ["laps", {"category": "race"}]}},
    "casemix_lookback_days": 365,
}
SHIPPED = ["kp_inpatient", "pooled_inpatient", "kp_pimr", "pimr_local", "pediatric_1y", "ami_30d", "cpm_30d", "cpm_90d"]


@pytest.fixture(scope="module")
def inputs():
    """Stays and labs are all text, as from a file, and the other tables are typed."""
    tables = simulate(30_000)
    del tables["truth"]
    stays = tables["encounters"]
    stays["race"] = np.where(stays.index % 3, "other", AWKWARD)
    stays["facility_id"] = stays["facility_id"].replace(stays["facility_id"].iloc[0], AWKWARD)
    return tables | {name: tables[name].astype("string") for name in ("encounters", "labs")}


def fitted_on(warehouse, new_consumer, inputs):
    consumer = new_consumer(warehouse, inputs, **SETTINGS)
    result = consumer.casemix("fit")
    assert result.status == 0, result.output
    return consumer


@pytest.fixture(scope="module")
def reference(new_consumer, inputs):
    return fitted_on("duckdb", new_consumer, inputs).build("--warn-error")


def outputs(consumer):
    names = consumer.rows("select table_name from information_schema.tables")
    return sorted(name for (name,) in names if name.startswith("casemix__"))


def comparable(rows):
    """Whatever types the drivers chose, and in an order that rounding cannot change."""
    columns = {}
    for name, column in rows.items():
        kind = pd.api.types.infer_dtype(column)
        if column.isna().all():
            columns[name] = pd.Series(np.nan, rows.index)
        elif kind.startswith("date"):
            columns[name] = pd.to_datetime(column).astype("datetime64[us]")
        else:
            columns[name] = column.astype("string" if kind == "string" else "Float64")
    rows = pd.DataFrame(columns, columns=rows.columns)
    labels, numbers = rows.select_dtypes(exclude="number"), rows.select_dtypes("number").round(6)
    keys = pd.concat([labels, numbers], axis="columns")
    return rows.loc[keys.sort_values(list(keys)).index].reset_index(drop=True)


def assert_same_outputs(consumer, reference):
    for name in outputs(reference):
        found, expected = comparable(consumer.read(name)), comparable(reference.read(name))
        pd.testing.assert_frame_equal(found, expected, check_exact=False, rtol=1e-10, atol=1e-10, obj=name)


def test_the_reference_has_every_model_and_the_awkward_level(reference):
    assert set(ModelStore.read(reference.folder / "seeds/casemix").in_use({})) == {*SHIPPED, "by_race"}
    for table in ("casemix__mortality_risk", "casemix__surgery_risk"):
        assert reference.read(table).groupby("model_name")["predicted_risk"].count().min() > 100
    assert "st mary%27s %5C 100%25" in SEED.path(reference.folder / "seeds/casemix").read_text()


@pytest.mark.parametrize("name", ["postgres", "spark"])
def test_fitting_and_scoring_agree_with_duckdb(name, new_consumer, inputs, reference):
    consumer = fitted_on(name, new_consumer, inputs)
    own, theirs = (ModelStore.read(each.folder / "seeds/casemix").latest for each in (consumer, reference))
    # A version is a hash of all that a model stores, so each warehouse also scores what the other fitted.
    assert own == theirs
    shutil.copytree(reference.folder / "seeds", consumer.folder / "seeds", dirs_exist_ok=True)
    consumer.build("--select", "package:consumer", "tag:casemix_risk", "tag:casemix_reporting", "--warn-error")
    assert_same_outputs(consumer, reference)
