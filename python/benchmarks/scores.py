"""The scores, table to table."""

import duckdb
import polars as pl
import pycomorb

from benchmarks import inputs
from benchmarks.timing import REPEATS, in_r, node_seconds, ratio, seconds

COUNTED = "select encounter_id, code from diagnoses where not is_principal and present_on_admission <> 'N'"
SEEDS = ("--select", "resource_type:seed")


def comorbidity(folder, cases):
    for warehouse, size in cases:
        tables = {"encounters": inputs.encounters(size), "diagnoses": inputs.diagnoses(size)}
        with inputs.project(folder, warehouse, tables) as consumer:
            for score in ("charlson", "elixhauser", "comorbidities"):
                inputs.add_table(consumer, f"my_{score}", f"{{{{ casemix.{score}(source('raw', 'diagnoses')) }}}}")
            node_seconds(consumer, *SEEDS)
            repeats = REPEATS if warehouse == "duckdb" and size <= 1_000_000 else 1
            models = ("my_comorbidities", "my_charlson", "my_elixhauser", "+casemix__charlson", "+casemix__elixhauser")
            nodes = node_seconds(consumer, "--select", *models, "--exclude", "resource_type:seed", repeats=repeats)
            together = nodes.pop("my_comorbidities")
            macros = nodes.pop("my_charlson") + nodes.pop("my_elixhauser")
            totals = (
                consumer.query("""
                select sum(charlson_index), sum(elixhauser_van_walraven)
                from my_comorbidities
                join my_charlson using (encounter_id, charlson_index)
                join my_elixhauser using (encounter_id, elixhauser_van_walraven)
            """)
                .iloc[0]
                .tolist()
            )
            python, r = _peers(consumer, totals) if repeats > 1 else (None, None)
            yield {
                "Warehouse": warehouse,
                "Stays": size,
                "One macro (s)": together,
                "Two macros (s)": macros,
                "Models, with the gate and encounters (s)": sum(nodes.values()),
                "pycomorb (s)": python,
                "pycomorb / one macro": ratio(python, together),
                "R comorbidity (s)": r,
                "R / one macro": ratio(r, together),
            }


def _peers(consumer, totals):
    with duckdb.connect(consumer.warehouse.path) as database:

        def with_pycomorb():
            rows = database.sql(COUNTED).pl().with_columns(age=pl.lit(0))
            for score in ("charlson", "elixhauser"):
                scored = pycomorb.comorbidity(score, rows, id_col="encounter_id", return_categories=True)
                database.from_arrow(scored.to_arrow()).query(
                    "scored", f"create or replace table theirs_{score} as from scored"
                )

        python, _ = seconds(with_pycomorb, REPEATS)
        theirs = [
            database.sql(f"select sum(columns('Comorbidity Index')) from theirs_{score}").fetchall()[0][-1]
            for score in ("charlson", "elixhauser")
        ]
        database.sql(COUNTED).to_csv(str(consumer.folder / "counted.csv"))
    r = in_r("comorbidity", consumer.folder / "counted.csv")
    assert r.get("totals", totals) == totals, (r, totals)
    assert theirs == totals, (theirs, totals)
    return python, r.get("seconds")


def laps(folder, cases):
    for warehouse, size in cases:
        with inputs.project(
            folder, warehouse, {"encounters": inputs.encounters(size), "labs": inputs.labs(size)}
        ) as consumer:
            call = "{{ casemix.laps(source('raw', 'labs'), source('raw', 'encounters')) }}"
            inputs.add_table(consumer, "my_laps", call)
            scan = "labs", "encounter_id", ["value", "collected_at", "test", "unit"]
            row = _against_scan(
                consumer, warehouse, size, scan, {"Macro": ["my_laps"], "Model": ["stg_casemix__labs", "casemix__laps"]}
            )
            assert (
                consumer.query(
                    "select count(*) from my_laps as a join casemix__laps as b using (encounter_id, laps)"
                ).iloc[0, 0]
                == size
            )
            yield row


def apgar(folder, cases):
    for warehouse, stays in cases:
        if (size := stays // 5) <= 200_000:
            tables = {
                "encounters": inputs.encounters(size),
                "surgeries": inputs.surgeries(size),
                "vitals": inputs.vitals(size),
            }
            with inputs.project(folder, warehouse, tables) as consumer:
                scan = "vitals", "surgery_id", ["heart_rate", "systolic", "diastolic", "measured_at"]
                models = ["stg_casemix__vitals", "int_casemix__lowest_vitals", "casemix__surgery_scores"]
                row = _against_scan(consumer, warehouse, size, scan, {"Model": models})
                assert consumer.query("select count(surgical_apgar) from casemix__surgery_scores").iloc[0, 0] == size
                yield row | {"Readings": 100 * size}


def _against_scan(consumer, warehouse, size, scan, interfaces):
    """`scan` is a table, its key and its other columns. Reading each once, by key, is the least that a scorer does."""
    table, key, columns = scan
    aggregates = ", ".join(f"max({column}) as {column}" for column in columns)
    inputs.add_table(
        consumer, "scan", f"select {key}, {aggregates} from {consumer.warehouse.schema}.{table} group by 1"
    )
    timed = ["scan", *(name for names in interfaces.values() for name in names)]
    nodes = node_seconds(consumer, "--select", *(f"+{name}" for name in timed))
    if warehouse == "duckdb" and size <= 1_000_000:
        nodes = node_seconds(consumer, "--select", *timed, repeats=REPEATS)
    row = {"Warehouse": warehouse, "Stays": size, "One grouped scan (s)": nodes["scan"]}
    for interface, names in interfaces.items():
        total = sum(nodes[name] for name in names)
        row |= {f"{interface} (s)": total, f"{interface} / scan": total / nodes["scan"]}
    return row


def awkward_shapes(folder, cases):
    """100,000 stays, as usual and with each awkward shape."""
    size = 100_000
    usual = {"encounters": inputs.encounters(size), "diagnoses": inputs.diagnoses(size), "labs": inputs.labs(size)}
    one_patient = "if(row_number() over () <= 2000, 'often', patient_id) as patient_id"
    one_stay = (
        f"select * replace (label('E', 0) as encounter_id, admitted(0) as collected_at) from ({inputs.labs(2500)})"
    )
    shapes = {
        "As usual": {},
        "A patient with 2,000 stays": {"encounters": f"select * replace ({one_patient}) from ({usual['encounters']})"},
        "A stay with 50,000 lab results": {"labs": f"{usual['labs']} union all {one_stay}"},
        "5,000 facilities": {"encounters": inputs.encounters(size, facilities=5000)},
    }
    for warehouse in dict(cases):
        for shape, tables in shapes.items():
            with inputs.project(folder, warehouse, usual | tables, casemix_lookback_days=1461) as consumer:
                scores = sum(node_seconds(consumer, "--select", "+tag:casemix_scores").values())
                assert consumer.casemix("fit", "kp_inpatient").status == 0
                rest = sum(node_seconds(consumer, "--exclude", "tag:casemix_scores").values())
                yield {"Warehouse": warehouse, "Shape": shape, "Scores (s)": scores, "Risk and reporting (s)": rest}
