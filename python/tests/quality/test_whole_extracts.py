"""Faults of a whole extract, and one that has only harmless problems."""

import pytest

from casemix.errors import CasemixError
from support.consumer import casemix
from support.extracts import PRINCIPAL, Extract


def test_unmatched_identifiers_lost_zeros_and_late_labs_fail_a_run(tmp_path):
    extract = Extract()
    for number in range(250):
        extract.add(
            f"stay-{number}",
            diagnoses=[PRINCIPAL | {"code": str(4000 + number), "code_system": "icd9cm"}],
            procedures=[{"encounter_id": str(number)}],
            labs=[{"collected_at": "2024-03-10 17:00"}],
        )
    for name, table in extract.tables().items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)

    result = casemix("run", tmp_path, "--out", tmp_path / "out", "--no-fit")

    assert result.status == 1
    summary, failure = result.output.split("casemix: 250 of 250 stays have an error")
    assert "warning: procedures, 250 rows: The rows belong to no stay" in summary
    assert "Absent: " in summary
    assert "diagnoses, 250 stays: Among hundreds of ICD-9 codes none begins with 0" in failure
    assert "procedures, 250 stays: Most rows belong to no stay" in failure
    assert "labs, 250 stays: No result is in the window" in failure


def test_harmless_problems_pass_but_chosen_ones_and_wholly_unknown_labs_do_not(new_consumer):
    extract = Extract()
    for number in range(96):
        extract.add(f"stay-{number}")
    extract.add("one-error-in-100", sex="7")
    extract.add("uncoded", diagnoses=[])
    extract.add("unknown", diagnoses=[PRINCIPAL | {"code": "A11.1"}])
    extract.add("extra-rows", labs=[{"encounter_id": f"outpatient-{number}"} for number in range(500)])
    tables = extract.tables()
    consumer = new_consumer("duckdb", tables, casemix_fail_on=["labs.unknown_test", "died_twice"])

    results = consumer.dbt("build", "--select", "+tag:casemix_scores", "--warn-error")
    assert "casemix_null_scores_are_explained" in [result.node.name for result in results]

    after_laps = ("--select", "casemix__laps+,+int_casemix__quality_gate")
    tables["labs"].loc[0, "test"] = "S-Natrium"
    consumer.warehouse.load("labs", tables["labs"])
    with pytest.raises(
        CasemixError, match=r"casemix_fail_on names.\nlabs, under 5 rows: The test is no part.*s-natrium"
    ):
        consumer.build(*after_laps)

    consumer.warehouse.load("labs", tables["labs"].assign(test="S-Natrium"))
    with pytest.raises(CasemixError, match="labs, 100 stays: casemix knows none of the tests"):
        consumer.dbt("run", *after_laps)
