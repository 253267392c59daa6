"""Reads a query through an adapter's own cursor, which is tens of times faster than through dbt."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

BATCH_ROWS = 250_000


def read_frame(warehouse: str, connection: Any, sql: str) -> pd.DataFrame:
    if warehouse == "bigquery":
        # Its connection is a client, which has no cursor.
        batches = iter([connection.query(sql).to_arrow()])
    else:
        read = {"duckdb": _from_duckdb, "postgres": _from_postgres}.get(warehouse, _from_any_cursor)
        batches = read(connection.cursor(), sql)
    # Batches are compacted as they come, since a cohort of ten million would not fit as doubles and strings.
    table = pa.concat_tables(map(_compacted, batches), promote_options="permissive")
    return table.to_pandas(self_destruct=True, split_blocks=True).rename(columns=str.lower)


def _from_duckdb(cursor: Any, sql: str) -> Iterator[pa.Table]:
    reader = cursor.sql(sql).to_arrow_reader(BATCH_ROWS)
    yield reader.schema.empty_table()
    yield from (pa.Table.from_batches([batch]) for batch in reader)


def _from_postgres(cursor: Any, sql: str) -> Iterator[pa.Table]:
    by_oid = {16: pa.bool_(), 20: pa.int64(), 21: pa.int64(), 23: pa.int64(), 1082: pa.date32()}
    by_oid |= {700: pa.float64(), 701: pa.float64(), 1700: pa.float64(), 1114: pa.timestamp("us")}
    cursor.execute(f"select * from ({sql}) as probe limit 0")
    schema = pa.schema({column.name: by_oid.get(column.type_code, pa.string()) for column in cursor.description})
    text = io.BytesIO()
    cursor.copy_expert(f"copy ({sql}) to stdout with (format csv, header)", text)
    text.seek(0)
    options = csv.ConvertOptions(
        column_types=schema,
        true_values=["t"],
        false_values=["f"],
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    layout = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)
    yield schema.empty_table()
    yield from (pa.Table.from_batches([b]) for b in csv.open_csv(text, parse_options=layout, convert_options=options))


def _from_any_cursor(cursor: Any, sql: str) -> Iterator[pa.Table]:
    cursor.execute(sql)
    rows = cursor.fetchall()
    yield pa.table({column[0]: [row[i] for row in rows] for i, column in enumerate(cursor.description)})


def _compacted(batch: pa.Table) -> pa.Table:
    return pa.table([_compact(column) for column in batch.columns], names=batch.column_names)


def _compact(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_string(column.type):
        return column.dictionary_encode()
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    if pa.types.is_floating(column.type) and not column.null_count:
        values = column.to_numpy()
        if (np.abs(values) < 128).all() and (values == np.rint(values)).all():
            return column.cast(pa.int8())
    # A copy, since one column of a batch from DuckDB keeps all its others in memory.
    return pa.chunked_array([pa.concat_arrays([chunk]) for chunk in column.chunks], column.type)
