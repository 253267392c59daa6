"""What a model reads from bands and labs, and whether it notices when the bands change."""

import pytest

from casemix.warehouse.project import Project
from casemix.warehouse.specs import resolved_specs
from support.consumer import SCORES, table
from support.extracts import Extract

pytestmark = pytest.mark.slow_on_postgres

SCORED_BY_BANDS = ["apgar_group", "charlson_age_points", "pospom", "s_mpm", "surgical_apgar"]
MODELS = {
    name: {"grain": "surgery", "outcome": "died_in_hospital", "terms": [name]} for name in [*SCORED_BY_BANDS, "laps"]
}
BANDS = table("""
    measure,unit,lower_bound,upper_bound,points
    apgar_heart_rate,/min,0,400,1
    charlson_age,years,0,200,1
    pospom_age,years,0,200,1
    s_mpm_asa,class,0,9,1
""")


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    extract, later = Extract(), "2024-03-10 18:00"
    vitals = [{"systolic": "120", "diastolic": "80"}]
    extract.add("operated", procedures=[{}], surgeries=[{"blood_loss_ml": "50", "is_emergency": "0"}], vitals=vitals)
    extract.add("placeholder", labs=[{"value": "9999", "collected_at": later}])
    extract.add("repeated", labs=[{"value": "9999", "collected_at": later}, {"collected_at": "2024-03-11 12:00"}])
    extract.add("too late", labs=[{"collected_at": "2024-03-11 12:01"}])
    extract.add("zero", labs=[{"test": "glucose", "value": "0"}])
    extract.add("unknown", labs=[{"test": "ferritin", "value": "9999", "unit": "ug/L"}])
    consumer = new_consumer(warehouse, extract.tables(), casemix_models=MODELS)
    consumer.warehouse.load("bands", BANDS)
    return consumer.build(*SCORES)


def test_an_impossible_or_late_result_is_no_first_lab(consumer):
    with Project(consumer.folder) as project:
        term = {"columns": ["first_labs"], "kind": "values", "exclude": []}
        items = project.macro("item_rows", term=term, stays=project.relation("casemix__encounters"))
        values = project.query(f"select * from {items} as items").set_index("encounter_id")["value"]
    assert values.to_dict() == {"operated": 140, "repeated": 140, "unknown": 9999}


def test_own_bands_make_stale_the_models_of_those_scores(consumer):
    with Project(consumer.folder) as project:
        specs = resolved_specs(project)
    assert specs["pediatric_1y"]["depends_on"]["inputs"]["encounters.patient_id"] == "present"

    with Project(consumer.folder, variables={"casemix_point_bands": f"{consumer.warehouse.schema}.bands"}) as project:
        project.build(*SCORES)
        built_with = project.macro("built_with")
        stale = [name for name in MODELS if project.macro("staleness", spec=specs[name], built_with=built_with)]
    assert stale == SCORED_BY_BANDS
