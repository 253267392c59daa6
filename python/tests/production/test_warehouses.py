"""Every model on each warehouse, against DuckDB. docs/warehouses.md says what each check proves."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import sqlglot
from dbt.adapters.sql import SQLConnectionManager
from sqlglot import exp

from casemix.demo.hospitals import VARIABLES, simulate
from casemix.storage.models import SEED, ModelStore
from casemix.warehouse.project import Project
from support.consumer import REPOSITORY

pytestmark = pytest.mark.slow

AWKWARD = "st mary's \\ 100%"
SETTINGS = VARIABLES | {
    "casemix_models": {"by_race": {"outcome": "died_in_hospital", "terms": ["laps", {"category": "race"}]}},
    "casemix_lookback_days": 365,
}
SHIPPED = [
    "kp_inpatient",
    "pooled_inpatient",
    "pooled_30d",
    "kp_pimr",
    "pimr_local",
    "pediatric_1y",
    "ami_30d",
    "cpm_30d",
    "cpm_90d",
]
# Spark takes minutes to plan the contributions of every model.
EXPLAINED = ("by_race", "kp_inpatient", "ami_30d")
CONTRIBUTIONS = "casemix__risk_contributions"
# These have dozens of rows for each stay.
SAMPLES = {
    "casemix__score_evidence": "encounter_id like '%0'",
    CONTRIBUTIONS: f"encounter_id like '%0' and model_name in {EXPLAINED}",
}


@pytest.fixture(scope="module")
def inputs():
    """Stays and labs are all text, as from a file, and the other tables are typed."""
    tables = simulate(30_000)
    del tables["truth"]
    stays = tables["encounters"]
    stays["race"] = np.where(stays.index % 3, "other", AWKWARD)
    stays["facility_id"] = stays["facility_id"].replace(stays["facility_id"].iloc[0], AWKWARD)
    # Every other transfer out is followed by the patient's next stay, at one hospital.
    sent = stays["transferred_out"] & stays["patient_id"].duplicated(keep="last") & (stays.index % 2 == 0)
    stays["transferred_in"] = sent.shift(fill_value=False) | (stays.index % 97 == 0)
    stays.loc[sent, "discharged_at"] = stays["admitted_at"].shift(-1)
    stays.loc[stays["transferred_in"], "facility_id"] = "Cedar University"
    tables["diagnoses"]["code"] = tables["diagnoses"]["code"].replace("E78.5", "Z51.5")
    names = stays["facility_id"].drop_duplicates().sort_values()
    tables["facilities"] = pd.DataFrame(
        {"facility_id": names.str.upper(), "facility_name": names + "!", "peer_group": "a"}
    )[1:]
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
        sql = f"select * from {name} where {SAMPLES.get(name, 'true')}"
        found, expected = comparable(consumer.query(sql)), comparable(reference.query(sql))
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
    jobs = ("--select", "tag:casemix_risk", "tag:casemix_reporting", "--warn-error")
    if name == "spark":
        others = {model: {"enabled": False} for model in SHIPPED if model not in EXPLAINED}
        upstream = ("--select", f"+{CONTRIBUTIONS},tag:casemix_risk", "--indirect-selection", "empty")
        consumer.build(*upstream, casemix_models=SETTINGS["casemix_models"] | others)
        jobs += ("--exclude", CONTRIBUTIONS)
    consumer.build(*jobs)
    assert_same_outputs(consumer, reference)


def test_snowflake_as_fakesnow_plays_it_scores_what_duckdb_fitted(new_consumer, inputs, reference):
    consumer = new_consumer("snowflake", inputs, **SETTINGS)
    assert consumer.casemix("init").status == 0
    shutil.copy(SEED.path(reference.folder / "seeds/casemix"), consumer.folder / "seeds/casemix")
    shutil.copy(reference.folder / "seeds/casemix/casemix_validations.csv", consumer.folder / "seeds/casemix")
    assert_same_outputs(consumer.build("--warn-error"), reference)


# sqlglot takes these in any dialect.
FOREIGN = {
    "bigquery": r"::| % |\bas (float8|double|text|varchar|timestamp)\b|(?<!to_hex[(])\bmd5[(]|\bunion\s+select",
    "redshift": r"\bas (text|string|float64|double)[)]|\b(try_cast|regexp_like|regexp_matches)[(]|\bfilter\s*[(]",
}


@pytest.mark.parametrize("dialect", FOREIGN)
def test_every_model_parses_in_the_dialect(dialect, reference, tmp_path, monkeypatch):
    for name, sql in compiled_in(dialect, reference, tmp_path, monkeypatch).items():
        tree = sqlglot.parse_one(sql, dialect)
        assert isinstance(tree, exp.Query), name
        assert not {function.name for function in tree.find_all(exp.Anonymous)}, name
        assert not re.search(FOREIGN[dialect], re.sub(r"--.*|'(\\.|[^'])*'", "", sql)), name


def test_no_sql_says_is_true():
    """Snowflake has no such operator, but its stand-in does."""
    paths = [path for folder in ("macros", "models", "tests") for path in (REPOSITORY / folder).rglob("*.sql")]
    assert paths
    for path in paths:
        sql = re.sub(r"(?s)\{[{%#].*?[}%#]\}|--[^\n]*", "", path.read_text(encoding="utf-8"))
        assert not re.search(r"\bis (not )?(true|false)\b", sql), path


def compiled_in(dialect, reference, folder, monkeypatch):
    """Each model, as it compiles over the built reference. What compiling asks of the warehouse is translated."""
    shutil.copytree(reference.folder, folder, symlinks=True, dirs_exist_ok=True)
    with (folder / "dbt_project.yml").open("a") as project:
        project.write("dispatch: [{macro_namespace: casemix, search_order: [consumer, casemix]}]\n")
        project.write("quoting: {database: false, schema: false, identifier: false}\n")
    with (folder / "models/sources.yml").open("a") as source:
        source.write("  quoting: {database: false, schema: false, identifier: false}\n")
    (folder / "macros").mkdir()
    (folder / "macros/dialect.sql").write_text(
        f"{{% macro duckdb__dialect() %}}{{{{ return(casemix.{dialect}__dialect()) }}}}{{% endmacro %}}"
    )
    if dialect == "bigquery":
        # As dbt-bigquery spells it.
        (folder / "macros/except.sql").write_text("{% macro duckdb__except() %}except distinct{% endmacro %}")
    ask = SQLConnectionManager.add_query

    def translate(manager, sql, *arguments, **options):
        if re.search(r"\bmain[.]", sql) and "information_schema" not in sql:
            sql = sqlglot.transpile(sql, dialect, "duckdb")[0]
        return ask(manager, sql, *arguments, **options)

    monkeypatch.setattr(SQLConnectionManager, "add_query", translate)
    with Project(folder) as project:
        return {
            result.node.name: result.node.compiled_code
            for result in project.invoke("compile", "-s", "resource_type:model")
        }
