"""What a model may know at its moment of prediction, and stored models from before those rules."""

import pytest

from casemix.warehouse.project import Project
from casemix.warehouse.specs import resolved_specs
from support.consumer import SCORES
from support.extracts import PRINCIPAL, Extract

pytestmark = pytest.mark.slow_on_postgres

TERMS = {
    "comorbidity": "charlson_index",
    "diagnoses": {"flags": "diagnoses"},
    "labs": "laps",
    "index_labs": "laps_index_day",
    "procedures": "pimr",
}
MODELS = {name: {"outcome": "died_in_hospital", "terms": [term]} for name, term in TERMS.items()}
MODELS |= {
    name: {"grain": "surgery", "outcome": "died_in_hospital", "terms": [term]}
    for name, term in {"surgery_class": "s_mpm", "surgery_comorbidity": "charlson_deyo"}.items()
}
OPERATION = {"surgeries": [{"is_emergency": "0"}]}


def untouched():
    extract = Extract()
    extract.add("operated", procedures=[{}], **OPERATION)
    extract.add("complicated", diagnoses=[PRINCIPAL, {"code": "I48.0"}, {"code": "4275", "code_system": "icd9cm"}])
    return extract


def touched():
    extract = untouched()
    low_sodium = {"value": "118"}
    for name, collected_at in {"day before": "2024-03-12 09:00", "same day": "2024-03-13 09:00"}.items():
        labs = [{}, low_sodium | {"collected_at": collected_at}]
        extract.add(name, procedures=[{"performed_at": "2024-03-13"}], labs=labs)
    scan, labs = (
        {"code": "3GY10", "performed_at": "2024-03-13 10:00"},
        [{}, low_sodium | {"collected_at": "2024-03-13 09:00"}],
    )
    extract.add("scan", procedures=[scan], labs=labs)
    extract.add("scan, then surgery", procedures=[scan, {"performed_at": "2024-03-15 10:00"}], labs=labs)
    extract.add("zero", labs=[{"test": "glucose", "value": "0"}])
    extract.add("unknown onset", diagnoses=[PRINCIPAL, {"present_on_admission": "U"}])
    extract.add("cancer", diagnoses=[PRINCIPAL | {"code": "C18.9"}], procedures=[{}, {"code": "1LZ19"}], **OPERATION)
    return extract


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    return new_consumer(warehouse, touched().tables(), casemix_models=MODELS).build(*SCORES)


def stale(consumer, as_released):
    """The models that must be refitted. A spec that was stored by the first release names no corrections."""
    with Project(consumer.folder) as project:
        specs, built_with = resolved_specs(project), project.macro("built_with")
        for spec in specs.values() if as_released else []:
            del spec["depends_on"]["corrections"]
        reasons = {
            name: project.macro("staleness", spec=specs[name], built_with=built_with) for name in [*MODELS, "ami_30d"]
        }
    assert all(f"casemix fit {name}" in reason for name, reason in reasons.items() if reason)
    return {name for name, reason in reasons.items() if reason}


def test_the_base_of_pimr_sees_no_lab_from_the_day_of_a_procedure_and_ignores_scans(consumer):
    laps = consumer.read("int_casemix__features", "encounter_id")["laps_index_day"]
    assert laps[["day before", "same day", "scan", "scan, then surgery"]].tolist() == [10, 0, 0, 0]


def test_a_model_of_surgeries_counts_the_cancer_and_one_of_stays_does_not(consumer):
    for features, points in {"int_casemix__surgery_features": 2, "int_casemix__features": 0}.items():
        assert consumer.read(features, "encounter_id").loc["cancer", "charlson_deyo"] == points


def test_only_the_infarction_model_and_stored_ones_leave_out_what_an_infarction_brings_on(consumer):
    with Project(consumer.folder) as project:
        specs = resolved_specs(project)

        def items(term):
            rows = project.macro("item_rows", term=term, stays=project.relation("casemix__encounters"))
            return set(project.query(f"select item from {rows} as items where encounter_id = 'complicated'")["item"])

        own, infarction = (
            next(term for term in specs[name]["steps"][0]["terms"] if term["name"] == "diagnoses")
            for name in ("diagnoses", "ami_30d")
        )
        assert items(own) == {"I48", "icd9cm:427"}
        del own["without"]
        assert items(infarction) == items(own) == set()


def test_a_stored_model_must_be_refitted_just_where_a_correction_changes_its_variables(consumer):
    assert stale(consumer, as_released=False) == set()
    assert stale(consumer, as_released=True) == {*MODELS, "ami_30d"}
    for name, rows in untouched().tables().items():
        consumer.warehouse.load(name, rows)
    assert stale(consumer.build(*SCORES), as_released=True) == {"ami_30d"}
