"""Each warehouse that the tests run on: a dbt profile for it, and a way in that does not go through casemix."""

import io
import os
import uuid
from contextlib import closing

import duckdb
import pandas as pd
import psycopg2
import pytest


class DuckDB:
    def __init__(self, folder):
        self.path, self.schema = folder / "casemix.duckdb", "main"
        self.profile = {"type": "duckdb", "path": str(self.path)}

    def load(self, name, frame):
        with duckdb.connect(self.path) as database:
            database.register("frame", frame)
            database.execute(f"create or replace table {name} as select * from frame")

    def query(self, sql):
        with duckdb.connect(self.path) as database:
            return database.execute(sql).df()

    def drop(self):
        self.path.unlink(missing_ok=True)


class Postgres:
    """The server at CASEMIX_TEST_POSTGRES, such as "host=127.0.0.1 port=5432 user=casemix dbname=postgres"."""

    def __init__(self, folder):
        self.dsn = os.environ.get("CASEMIX_TEST_POSTGRES")
        if not self.dsn:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("CASEMIX_TEST_POSTGRES names no PostgreSQL server")
        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        server = {"password": "", "port": 5432} | psycopg2.extensions.parse_dsn(self.dsn)
        self.profile = server | {"type": "postgres", "port": int(server["port"]), "schema": self.schema}
        self.query(f"create schema {self.schema}")

    def load(self, name, frame):
        described = duckdb.sql("describe select * from frame").fetchall()
        spelling = {"DOUBLE": "float8", "FLOAT": "real", "TINYINT": "smallint", "TIMESTAMP_NS": "timestamp"}
        spelling |= {"TIMESTAMP_S": "timestamp", "TIMESTAMP_MS": "timestamp", '"NULL"': "text"}
        columns = ", ".join(f'"{column}" {spelling.get(kind, kind)}' for column, kind, *_ in described)
        text = io.StringIO(frame.to_csv(index=False, header=False, na_rep=r"\N"))
        with closing(self._connect()) as connection, connection.cursor() as cursor:
            cursor.execute(f"drop table if exists {name} cascade; create table {name} ({columns})")
            cursor.copy_expert(rf"copy {name} from stdin with (format csv, null '\N')", text)
            cursor.execute(f"analyze {name}")

    def query(self, sql):
        with closing(self._connect()) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            if not cursor.description:
                return None
            columns = [column.name for column in cursor.description]
            return pd.DataFrame.from_records(cursor.fetchall(), columns=columns, coerce_float=True)

    def drop(self):
        self.query(f"drop schema {self.schema} cascade")

    def _connect(self):
        connection = psycopg2.connect(self.dsn, options=f"-c search_path={self.schema}")
        connection.autocommit = True
        return connection


WAREHOUSES = {"duckdb": DuckDB, "postgres": Postgres}
