"""Charlson and Elixhauser, table to table, beside pycomorb and R's comorbidity."""

import io
from contextlib import closing

import duckdb
import polars as pl
import pycomorb

from benchmarks import inputs
from benchmarks.timing import in_r, node_seconds, ratio, repeats_for, seconds

COUNTED = "select encounter_id, code from diagnoses where not is_principal and present_on_admission <> 'N'"
TOTALS = """
    select sum(charlson_index), sum(elixhauser_van_walraven)
    from my_comorbidities
    join my_charlson using (encounter_id, charlson_index)
    join my_elixhauser using (encounter_id, elixhauser_van_walraven)
    join casemix__charlson using (encounter_id, charlson_index)
    join casemix__elixhauser using (encounter_id, elixhauser_van_walraven)
"""
# Each is a run of its own, since models of one run share their checks of the input.
INTERFACES = {
    "One macro": ["my_comorbidities"],
    "Two macros": ["my_charlson", "my_elixhauser"],
    "Models": ["+casemix__charlson", "+casemix__elixhauser", "--exclude", "resource_type:seed"],
}
# The peers hold every row in memory.
MOST_FOR_PEERS = 1_000_000


def against_peers(folder, cases):
    for warehouse, size in cases:
        with inputs.project(folder, warehouse, inputs.queries(size, "encounters", "diagnoses")) as consumer:
            for score in ("charlson", "elixhauser", "comorbidities"):
                inputs.add_table(consumer, f"my_{score}", f"{{{{ casemix.{score}(source('raw', 'diagnoses')) }}}}")
            node_seconds(consumer, "--select", "resource_type:seed")
            repeats = repeats_for(warehouse, size)
            nodes = {
                name: node_seconds(consumer, "--select", *models, repeats=repeats)
                for name, models in INTERFACES.items()
            }
            ours = {f"{name} (s)": sum(times.values()) for name, times in nodes.items()}
            ours["Of which the gate and encounters (s)"] = sum(
                nodes["Models"][name] for name in ("int_casemix__inputs", "casemix__encounters")
            )
            python, r = _peers(consumer, warehouse, repeats) if size <= MOST_FOR_PEERS else (None, None)
            yield {
                "Warehouse": warehouse,
                "Stays": size,
                **ours,
                "pycomorb (s)": python,
                "pycomorb / one macro": ratio(python, ours["One macro (s)"]),
                "R comorbidity (s)": r,
                "R / one macro": ratio(r, ours["One macro (s)"]),
            }


def _peers(consumer, warehouse, repeats):
    """Their seconds, once their totals have been checked against ours. R reads no table, so it runs once a size."""
    totals = consumer.rows(TOTALS)[0]
    connect, read, write = TRANSFERS[warehouse]
    with closing(connect(consumer.warehouse)) as connection:

        def with_pycomorb():
            rows = read(connection, COUNTED).with_columns(age=pl.lit(0))
            scores = []
            for score in ("charlson", "elixhauser"):
                scores.append(pycomorb.comorbidity(score, rows, id_col="encounter_id", return_categories=True))
                write(connection, f"theirs_{score}", scores[-1])
            return rows, scores

        python, (rows, scores) = seconds(with_pycomorb, repeats)
    theirs = [frame.select(pl.selectors.contains("Comorbidity Index")).sum().row(0)[-1] for frame in scores]
    assert theirs == totals, (theirs, totals)
    if warehouse != "duckdb":
        return python, None
    rows.drop("age").write_csv(consumer.folder / "counted.csv")
    r = in_r("comorbidity", consumer.folder / "counted.csv")
    assert r.get("totals", totals) == totals, (r, totals)
    return python, r.get("seconds")


def _write_duckdb(connection, name, frame):
    connection.from_arrow(frame.to_arrow()).query("scored", f"create or replace table {name} as from scored")


def _read_postgres(connection, sql):
    text = io.BytesIO()
    connection.cursor().copy_expert(f"copy ({sql}) to stdout with (format csv, header)", text)
    return pl.read_csv(text.getvalue(), infer_schema=False)


def _write_postgres(connection, name, frame):
    columns = ", ".join(f"c{i} {'integer' if kind.is_integer() else 'text'}" for i, kind in enumerate(frame.dtypes))
    text = io.BytesIO()
    frame.write_csv(text, include_header=False)
    text.seek(0)
    connection.cursor().execute(f"drop table if exists {name}; create table {name} ({columns})")
    connection.cursor().copy_expert(f"copy {name} from stdin with (format csv)", text)


# How pycomorb connects, reads and writes, by each warehouse's fastest way.
TRANSFERS = {
    "duckdb": (lambda warehouse: duckdb.connect(warehouse.path), lambda db, sql: db.sql(sql).pl(), _write_duckdb),
    "postgres": (lambda warehouse: warehouse.connect(), _read_postgres, _write_postgres),
}
