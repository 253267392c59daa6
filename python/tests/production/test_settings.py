"""A var takes effect everywhere or is refused by name, under dbt alone."""

import pytest
import yaml
from dbt.cli.main import dbtRunner

from casemix.errors import CasemixError
from casemix.warehouse.failures import explained
from casemix.warehouse.project import Project
from support.consumer import table

TABLES = {
    "encounters": table("encounter_id\n1"),
    "diagnoses": table("encounter_id,code,code_system,is_principal\n1,I50.9,icd10cm,Y\n1,R29.6,icd10cm,N"),
}
CODES = "code_set,code_system,prefix,category\ncharlson,icd10,R296,dementia\n"


def test_a_var_scoped_to_the_package_reaches_its_macros_too(new_consumer, warehouse):
    scoped = {"casemix_count_principal": True, "casemix_code_sets": "{{ ref('consumer', 'my_codes') }}"}
    consumer = new_consumer(warehouse, TABLES, casemix=scoped, casemix_count_principal=False)
    consumer.write("seeds/my_codes.csv", CODES)
    consumer.write("models/mine.sql", "{{ casemix.charlson(source('raw', 'diagnoses')) }}")
    for variables, score in (({}, 2), ({"casemix_count_principal": False}, 1)):
        consumer.build("--select", "+mine", "+casemix__charlson", **variables)
        assert [consumer.read(name)["charlson_index"].item() for name in ("mine", "casemix__charlson")] == [score] * 2


@pytest.mark.parametrize(
    ("in_project", "given", "message"),
    [
        ({"casemix_count_principle": True}, {}, "casemix_count_principle. Did you mean casemix_count_principal?"),
        ({}, {"CASEMIX_LOOKBACK": 9}, "CASEMIX_LOOKBACK. Did you mean casemix_lookback_days?"),
        ({"casemix_encounter": "stays"}, {}, "Did you mean casemix_encounters?"),
        ({"casemix": {"lookback_days": 9}}, {}, "Did you mean casemix_lookback_days?"),
        ({"casemix": {"casemix_zzz": 9}}, {}, "casemix_zzz. docs/settings.md"),
        ({"consumer": {"casemix_lookback_days": 9}}, {}, "casemix_lookback_days is under consumer"),
        ({}, {"casemix": {"casemix_lookback_days": 9}}, "without that heading"),
    ],
)
def test_dbt_names_a_var_that_would_be_ignored(new_consumer, monkeypatch, in_project, given, message):
    monkeypatch.chdir(new_consumer("duckdb", {}, **in_project).folder)
    result = dbtRunner().invoke(["build", "--select", "nothing", "--quiet", "--vars", yaml.safe_dump(given)])
    assert message in str(explained([str(result.exception)]))


@pytest.fixture(scope="module")
def consumer(new_consumer, warehouse):
    consumer = new_consumer(warehouse, TABLES)
    consumer.write("seeds/my_codes.csv", CODES)
    return consumer


def test_a_table_that_dbt_builds_must_be_named_by_ref(consumer):
    advice = r"""Use ref\(\): "{{ ref\('consumer', 'my_codes'\) }}"."""
    with pytest.raises(CasemixError, match=f"casemix_code_sets names the seed my_codes. {advice}"):
        consumer.build("--select", "+int_casemix__inputs", casemix_code_sets="my_codes")
    with Project(consumer.folder) as project:
        for name, value, message in [
            ("point_bands", "seeds/my_codes.csv", advice),
            ("labs", "MY_CODES", advice),
            ("fitted_models", "ref('my_codes')", "needs braces and quotes"),
        ]:
            with pytest.raises(CasemixError, match=message):
                project.macro("setting", name=name, override=value)
        for plain in ("diagnoses", "raw.my_codes", "(select * from my_codes)"):
            assert project.macro("setting", name="labs", override=plain) == plain


def test_the_end_of_the_death_register_must_be_a_real_date(consumer):
    with Project(consumer.folder) as project:
        for date in ("2024-06-31", "2023-02-29", "2024-13-01", "31/12/2024", 20241231):
            with pytest.raises(CasemixError, match=f"casemix_deaths_complete_through must be a date .* not {date}"):
                project.macro("setting", name="deaths_complete_through", override=date)
        assert project.macro("setting", name="deaths_complete_through", override="2024-02-29") == "2024-02-29"
