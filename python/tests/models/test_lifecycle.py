"""Fitting, refitting, pinning, and every way in which a model must refuse to give a number."""

import shutil

import pandas as pd
import pytest

from casemix.demo.hospitals import simulate
from casemix.errors import CasemixError
from casemix.storage.models import ModelStore
from support.consumer import table

pytestmark = pytest.mark.slow_on_postgres

SEED = "seeds/casemix/casemix_fitted_models.csv"
RISK = ("--select", "casemix_fitted_models", "tag:casemix_risk")
REBUILD = ("--select", "+casemix__mortality_risk", "+int_casemix__stale_gate")


@pytest.fixture(scope="module")
def tables():
    simulated = simulate(8_000)
    real = {name: simulated[name] for name in ("encounters", "diagnoses", "labs")}
    return {
        name: rows.assign(encounter_id=rows["encounter_id"].str.removeprefix("casemix-demo-"))
        for name, rows in real.items()
    }


@pytest.fixture(scope="module")
def first_fit(new_consumer, tables):
    consumer = new_consumer("duckdb", tables)
    assert consumer.casemix("fit", "kp_inpatient").status == 0
    consumer.build("--warn-error")
    shutil.copytree(consumer.folder, consumer.folder.with_name(f"{consumer.folder.name}-saved"), symlinks=True)
    return consumer


@pytest.fixture
def consumer(first_fit):
    """The project as it was after its first fit and build."""
    shutil.rmtree(first_fit.folder)
    shutil.copytree(first_fit.folder.with_name(f"{first_fit.folder.name}-saved"), first_fit.folder, symlinks=True)
    return first_fit


def version(consumer):
    return ModelStore.read(consumer.folder / "seeds/casemix").latest["kp_inpatient"]


def scored_versions(consumer):
    return set(consumer.read("casemix__mortality_risk")["model_version"])


def test_the_same_data_in_another_order_and_warehouse_gives_the_same_seed(consumer, new_consumer, warehouse, tables):
    other = new_consumer(warehouse, {name: rows.sample(frac=1, random_state=1) for name, rows in tables.items()})
    assert other.casemix("fit", "kp_inpatient").status == 0
    assert (other.folder / SEED).read_bytes() == (consumer.folder / SEED).read_bytes()


def test_a_refit_keeps_the_earlier_version_edits_no_yaml_and_can_be_pinned_away(consumer):
    first, risks = version(consumer), consumer.read("casemix__mortality_risk", "encounter_id")
    yaml = {
        path: path.read_bytes()
        for path in [consumer.folder / "dbt_project.yml", *consumer.folder.glob("seeds/*/*.yml")]
    }
    pinned = f"{{casemix_model_versions: {{kp_inpatient: {first}}}}}"
    refit = consumer.casemix("fit", "kp_inpatient", "--until", "2023-12-31", "--vars", pinned)
    assert refit.status == 0 and f"scores with {first} until" in refit.output
    assert yaml == {path: path.read_bytes() for path in yaml}
    assert scored_versions(consumer.build(*RISK)) == {version(consumer)} != {first}

    consumer.build(*RISK, casemix_model_versions={"kp_inpatient": first})
    pd.testing.assert_frame_equal(consumer.read("casemix__mortality_risk", "encounter_id"), risks)
    with pytest.raises(CasemixError, match=f'"v0" is not known.*{first}'):
        consumer.build(*RISK, casemix_model_versions={"kp_inpatient": "v0"})


def test_a_failed_or_interrupted_fit_leaves_the_last_model(consumer, monkeypatch):
    before = (consumer.folder / SEED).read_bytes()
    failed = consumer.casemix("fit", "kp_inpatient", "--until", "2022-02-01")
    assert failed.status == 1
    assert "deaths are too few to fit; it needs 100" in failed.output

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ModelStore, "save", interrupt)
    assert consumer.casemix("fit", "kp_inpatient", "--until", "2023-12-31").status == 130
    assert (consumer.folder / SEED).read_bytes() == before


def test_recalibration_is_a_new_version_whose_expected_equals_observed(consumer):
    first = version(consumer)
    assert (
        "no rows with a known outcome" in consumer.casemix("recalibrate", "kp_inpatient", "--from", "2030-01-01").output
    )
    assert consumer.casemix("recalibrate", "kp_inpatient", "--from", "2024-07-01").status == 0
    assert version(consumer) != first
    risks = consumer.build(*RISK).query(
        "select * from casemix__mortality_risk where status = 'scored' and discharge_date >= '2024-07-01'"
    )
    assert risks["predicted_risk"].sum() == pytest.approx(risks["observed"].sum(), rel=1e-6)

    assert consumer.casemix("validate", "--method", "apparent").status == 0
    metrics = consumer.query("select * from casemix__model_metrics where subgroup = 'overall'").set_index("metric")
    assert metrics.loc[["n", "observed_expected"], "value"].tolist() == pytest.approx([len(risks), 1])


def test_validation_lands_in_the_metrics_table_and_on_the_card(consumer):
    result = consumer.casemix("validate", "--method", "bootstrap", "--replicates", "20")
    assert result.status == 0, result.output
    metrics = consumer.query("select * from casemix__model_metrics where metric = 'c_statistic'")
    overall = metrics.query("subgroup == 'overall'").set_index("method")["value"]
    assert 0.7 < overall["bootstrap"] < overall["apparent"]
    assert (
        metrics["subgroup"].str.startswith("facility:").any() and metrics["subgroup"].str.startswith("stratum:").any()
    )
    card = (consumer.folder / f"seeds/casemix/cards/kp_inpatient-{version(consumer)}.md").read_text()
    for expected in (
        "Left out: under_18",
        "casemix_lab_hours_before",
        "diagnosis_group",
        f"{overall['bootstrap']:.3f}",
    ):
        assert expected in card


def test_variants_are_compared_on_the_same_stays(consumer):
    variant = "{casemix_models: {no_laps: {extends: kp_inpatient, terms: [age_squared]}}}"
    assert consumer.casemix("fit", "no_laps", "--vars", variant).status == 0
    output = consumer.casemix("validate", "kp_inpatient", "--against", "no_laps").output
    figures = {
        words[0]: float(words[1].replace(",", ""))
        for line in output.splitlines()
        if (words := line.split()) and words[0] in ("idi", "nri", "aic", "aic_of_other")
    }
    assert figures["idi"] > 0 and figures["nri"] > 0 and figures["aic"] < figures["aic_of_other"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"casemix_labs": None}, r"fitted with labs.*casemix fit kp_inpatient"),
        ({"casemix_lab_hours_before": 48}, r"casemix_lab_hours_before: 24, which is now 48.*casemix fit"),
    ],
)
def test_a_change_of_inputs_or_settings_builds_scores_but_no_risk(consumer, change, message):
    consumer.query("drop table casemix__encounter_scores")
    with pytest.raises(CasemixError, match=message):
        consumer.build(**change)
    assert consumer.read("casemix__mortality_risk").empty
    assert consumer.read("casemix__models", "model_name").loc["kp_inpatient", "status"] == "stale"
    assert len(consumer.read("casemix__encounter_scores")) == 8_000

    assert consumer.casemix("fit", "kp_inpatient", "--vars", str(change).replace("None", "null")).status == 0
    assert scored_versions(consumer.build(*RISK, **change)) == {version(consumer)}
    assert ("laps" in set(consumer.read("casemix__coefficients")["term"])) == ("casemix_labs" not in change)


def test_an_input_or_a_code_system_that_the_fit_never_saw_makes_a_model_stale(consumer, tables):
    consumer.warehouse.load("diagnoses", tables["diagnoses"].assign(code="038.9", code_system="icd9cm"))
    with pytest.raises(CasemixError, match="fitted without diagnoses in ICD-9"):
        consumer.build(*REBUILD)

    consumer.warehouse.load("diagnoses", tables["diagnoses"].drop(columns="present_on_admission"))
    assert consumer.casemix("fit", "kp_inpatient").status == 0
    consumer.warehouse.load("diagnoses", tables["diagnoses"])
    with pytest.raises(CasemixError, match=r"fitted without diagnoses\.present_on_admission"):
        consumer.build(*REBUILD)


def test_a_second_try_does_not_get_past_the_quality_gate(consumer):
    empty_window = "{casemix_lab_hours_before: 96, casemix_lab_hours_after: -48}"
    for _ in range(2):
        assert "No result is in the window" in consumer.casemix("fit", "kp_inpatient", "--vars", empty_window).output


def test_a_new_map_must_be_accepted_unless_the_model_does_not_use_it(consumer):
    variables = {"casemix_code_sets": "additions", "casemix_all_surgery": True}
    consumer.warehouse.load(
        "additions", table("code_set,code_system,prefix,category\nelixhauser,icd10,C4A,solid_tumour")
    )
    assert scored_versions(consumer.build(*REBUILD, **variables)) == {version(consumer)}

    consumer.warehouse.load("additions", table("code_set,code_system,prefix,category\ncharlson,icd10,C4A,cancer"))
    with pytest.raises(CasemixError, match="the map charlson has changed") as refusal:
        consumer.build(*REBUILD, **variables)
    accepted = str(refusal.value).split("casemix_accept_maps: [")[1].split("]")[0]
    assert scored_versions(consumer.build(*REBUILD, **variables, casemix_accept_maps=[accepted])) == {version(consumer)}


@pytest.mark.parametrize("damage", [lambda lines: lines[:-1], lambda lines: [*lines[:-1], lines[-1][:-2] + "77"]])
def test_a_damaged_seed_is_refused_by_dbt_alone_and_replaces_no_risk(consumer, damage):
    first = version(consumer)
    consumer.write(SEED, "\n".join(damage((consumer.folder / SEED).read_text().splitlines())))
    with pytest.raises(CasemixError, match="edited or cut short"):
        consumer.build(*RISK)
    assert scored_versions(consumer) == {first}


def test_no_fitted_model_means_no_risk_and_the_demos_never_score_real_patients(new_consumer, tables):
    simulated = simulate(8_000)
    consumer = new_consumer("duckdb", {name: simulated[name] for name in tables}).build()
    assert consumer.read("casemix__mortality_risk").empty and consumer.read("casemix__coefficients").empty
    assert not consumer.read("casemix__models")["is_active"].any()

    assert consumer.casemix("fit", "kp_inpatient").status == 0
    for name, rows in tables.items():
        consumer.warehouse.load(name, rows)
    with pytest.raises(CasemixError, match="simulated stays of the demo"):
        consumer.build(*REBUILD)
    assert consumer.read("casemix__mortality_risk").empty


def test_nothing_that_a_fit_or_build_writes_holds_an_identifier(new_consumer, tables):
    marked = {name: rows.assign(encounter_id="secret-" + rows["encounter_id"]) for name, rows in tables.items()}
    marked["encounters"]["patient_id"] = "secret-" + marked["encounters"]["patient_id"]
    consumer = new_consumer("duckdb", marked)
    output = consumer.casemix("fit", "kp_inpatient", "pooled_inpatient").output
    assert consumer.build().casemix("report").status == 0
    written = [
        path for name in ("seeds", "logs", "target") for path in (consumer.folder / name).rglob("*") if path.is_file()
    ]
    assert any(path.suffix == ".md" for path in written)
    assert not [path for path in [*written, consumer.folder / "report.html"] if b"secret-" in path.read_bytes()]
    assert "secret-" not in output
