"""Each warehouse that the tests run on: a dbt profile for it, and a way in that does not go through casemix."""

import importlib.util
import io
import os
import shutil
import uuid
from contextlib import ExitStack, closing
from functools import cache

import duckdb
import pandas as pd
import psycopg2
import pytest


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require(*modules):
    for module in modules:
        if not importlib.util.find_spec(module):
            unavailable(f"{module} is not installed")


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
            unavailable("CASEMIX_TEST_POSTGRES names no PostgreSQL server")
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
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(f"drop table if exists {name} cascade; create table {name} ({columns})")
            cursor.copy_expert(rf"copy {name} from stdin with (format csv, null '\N')", text)
            cursor.execute(f"analyze {name}")

    def query(self, sql):
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            if not cursor.description:
                return None
            columns = [column.name for column in cursor.description]
            return pd.DataFrame.from_records(cursor.fetchall(), columns=columns, coerce_float=True)

    def drop(self):
        self.query(f"drop schema {self.schema} cascade")

    def connect(self):
        connection = psycopg2.connect(self.dsn, options=f"-c search_path={self.schema}")
        connection.autocommit = True
        return connection


class Spark:
    """A local session, which dbt-spark's session method finds already started."""

    def __init__(self, folder):
        require("pyspark", "dbt.adapters.spark")
        if not shutil.which("java"):
            unavailable("Spark needs Java 17")
        self.folder, self.schema = folder, f"test_{uuid.uuid4().hex[:12]}"
        self.profile = {"type": "spark", "method": "session", "host": "localhost", "schema": self.schema}
        self.session = _spark_session(folder.parent / "spark")
        self.session.sql(f"create schema {self.schema}")

    def load(self, name, frame):
        path = self.folder / f"{name}.parquet"
        frame.to_parquet(path, index=False, coerce_timestamps="us", allow_truncated_timestamps=True)
        self.session.read.parquet(str(path)).write.saveAsTable(f"{self.schema}.{name}", mode="overwrite")

    def query(self, sql):
        self.session.sql(f"use {self.schema}")
        return self.session.sql(sql).toArrow().to_pandas()

    def drop(self):
        self.session.sql("use default")
        self.session.sql(f"drop schema {self.schema} cascade")


@cache
def _spark_session(home):
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={home} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        # The data are small, so compiling and replanning would cost more than they save.
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        # Not UTC, so that a result that depends on the zone shows.
        "spark.sql.session.timeZone": "America/Toronto",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
    }
    return SparkSession.builder.master("local[2]").config(map=settings).enableHiveSupport().getOrCreate()


class Snowflake:
    """fakesnow, which answers dbt-snowflake's calls from a DuckDB in this process."""

    def __init__(self, folder):
        require("fakesnow", "dbt.adapters.snowflake")
        import fakesnow
        from snowflake import connector

        self.schema, self.patch = "analytics", ExitStack()
        account = {"account": "fake", "user": "fake", "password": "fake", "database": "casemix", "schema": self.schema}
        self.profile = account | {"type": "snowflake"}
        self.patch.enter_context(fakesnow.patch())
        self.connection = connector.connect(**account)
        # Snowflake's integers are decimals, which its bitor_agg takes and DuckDB's bit_or does not.
        self.connection.session._duck.raw.execute("create macro bit_or(x) as system.main.bit_or(x::bigint)")

    def load(self, name, frame):
        """As text, since fakesnow loads few types."""
        from snowflake.connector import pandas_tools

        self.connection.cursor().execute(f"create table {name} ({', '.join(f'{column} text' for column in frame)})")
        pandas_tools.write_pandas(self.connection, frame.astype("string").rename(columns=str.upper), name.upper())

    def query(self, sql):
        return self.connection.cursor().execute(sql).fetch_pandas_all().rename(columns=str.lower)

    def drop(self):
        self.patch.close()


WAREHOUSES = {"duckdb": DuckDB, "postgres": Postgres, "spark": Spark, "snowflake": Snowflake}
