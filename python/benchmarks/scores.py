"""The scores that have no peer in SQL, beside the least that any scorer does: one grouped scan of their input."""

from typing import NamedTuple

from benchmarks import inputs
from benchmarks.timing import node_seconds, repeats_for

GATE = "int_casemix__inputs"


class Score(NamedTuple):
    """scanned: the large table, its key and its other columns. models: from its staging to the table of `column`."""

    tables: list[str]
    scanned: tuple[str, str, list[str]]
    column: str
    models: list[str]
    macro: str | None = None
    stays_per_row: int = 1


SCORES = {
    "LAPS": Score(
        ["encounters", "labs"],
        ("labs", "encounter_id", ["value", "collected_at", "test", "unit"]),
        "laps",
        ["stg_casemix__labs", "casemix__laps"],
        "laps(source('raw', 'labs'), source('raw', 'encounters'))",
    ),
    "Diagnosis groups": Score(
        ["encounters", "diagnoses"],
        ("diagnoses", "encounter_id", ["code", "code_system"]),
        "diagnosis_group",
        ["stg_casemix__diagnoses", "casemix__diagnosis_groups"],
        "ccsr(source('raw', 'diagnoses'))",
    ),
    "PIMR": Score(
        ["encounters", "procedures"],
        ("procedures", "encounter_id", ["code", "code_system", "performed_at"]),
        "pimr",
        ["stg_casemix__procedures", "int_casemix__index_procedures", "casemix__pimr"],
        "pimr(source('raw', 'procedures'), source('raw', 'encounters'))",
    ),
    "Surgical Apgar": Score(
        ["encounters", "surgeries", "vitals"],
        ("vitals", "surgery_id", ["heart_rate", "systolic", "diastolic", "measured_at"]),
        "surgical_apgar",
        ["stg_casemix__vitals", "int_casemix__lowest_vitals", "casemix__surgery_scores"],
        stays_per_row=5,
    ),
}


def against_scans(folder, cases):
    for name, score in SCORES.items():
        for warehouse, size in cases:
            tables = inputs.queries(size // score.stays_per_row, *score.tables)
            with inputs.project(folder, warehouse, tables) as consumer:
                times = _timed(consumer, score, repeats_for(warehouse, size))
                rows = consumer.rows(f"select count(*) from {score.scanned[0]}")[0][0]
                yield {"Score": name, "Warehouse": warehouse, "Stays": size, "Rows": rows} | times


def _timed(consumer, score, repeats):
    table, key, columns = score.scanned
    aggregates = ", ".join(f"max({column}) as {column}" for column in columns)
    scan = f"select {key}, {aggregates} from {consumer.warehouse.schema}.{table} group by 1"
    inputs.add_table(consumer, "scan", scan)
    nodes = node_seconds(consumer, "--select", "scan", f"+{score.models[-1]}", repeats=repeats)
    models = sum(nodes[name] for name in score.models)
    scored = consumer.rows(f"select count({score.column}), count(*) from {score.models[-1]}")[0]
    assert scored[0] > 0.95 * scored[1], scored

    macro = None
    if score.macro:
        # A run of its own, so that it checks its input itself.
        inputs.add_table(consumer, "by_macro", f"{{{{ casemix.{score.macro} }}}}")
        macro = node_seconds(consumer, "--select", "by_macro", repeats=repeats)["by_macro"]
        equal = f"select count(*) from by_macro join {score.models[-1]} using ({key}, {score.column})"
        assert consumer.rows(equal)[0][0] == scored[0]
    return {
        "One scan (s)": nodes["scan"],
        "Models (s)": models,
        "Models / scan": models / nodes["scan"],
        "The gate before them (s)": nodes[GATE],
        "Macro (s)": macro,
        "Macro / scan": macro and macro / nodes["scan"],
    }
