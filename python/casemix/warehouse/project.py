"""A dbt project that uses the package, driven in this process."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import yaml
from dbt.adapters.factory import FACTORY, get_adapter_by_type
from dbt.cli.main import dbtRunner
from dbt_common.events.base_types import EventMsg
from dbt_common.exceptions import DbtBaseException

from casemix.errors import CasemixError, without_values
from casemix.files.settings import read_mapping
from casemix.storage.wiring import wire_seed
from casemix.terminal import stage
from casemix.warehouse.failures import explained
from casemix.warehouse.frames import read_frame

# dbt's log file would keep a warehouse's errors, with the rows that they quote.
NO_LOGS = ["--log-level", "none", "--log-level-file", "none"]
QUIET = [*NO_LOGS, "--no-send-anonymous-usage-stats", "--no-write-json", "--no-use-colors"]


class Project:
    """Parses the project once. Use it in a `with`, so that the warehouse's locks are let go."""

    def __init__(
        self,
        directory: Path,
        profiles_dir: Path | None = None,
        target: str | None = None,
        variables: dict[str, Any] | None = None,
    ) -> None:
        self.directory = directory.resolve()
        if not read_mapping(directory / "dbt_project.yml"):
            raise CasemixError(f"{directory} has no dbt_project.yml. Name your dbt project with --project-dir.")
        if not profiles_dir and "DBT_PROFILES_DIR" not in os.environ and (directory / "profiles.yml").is_file():
            profiles_dir = self.directory
        options = {
            "--project-dir": self.directory,
            "--profiles-dir": profiles_dir,
            "--target": target,
            # JSON would turn the keys of a value map into text, and so hide that 1 was written 01.
            "--vars": variables and yaml.safe_dump(variables, sort_keys=False),
        }
        self._options = [str(part) for option in options.items() if option[1] for part in option]
        self.parse()

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        FACTORY.reset_adapters()
        _close_duckdb()
        gc.collect()

    def free_memory(self) -> None:
        """Gives back what DuckDB and Arrow keep from past queries, which would crowd out a fit."""
        if getattr(self.config.credentials, "path", None) != ":memory:":
            _close_duckdb()
        pa.default_memory_pool().release_unused()

    @property
    def config(self) -> Any:
        return self._adapter.config

    @property
    def seed_folder(self) -> Path:
        """Where the seeds that casemix writes are, wherever the user has moved them."""
        for name in ("casemix_fitted_models", "casemix_imported_ccsr"):
            if seed := self.manifest.nodes.get(f"seed.{self.config.project_name}.{name}"):
                return (self.directory / seed.original_file_path).parent
        return self.directory / self.config.seed_paths[0] / "casemix"

    def wire(self, seed: str) -> None:
        wire_seed(self.directory, self.config.project_name, seed)

    def parse(self) -> None:
        self.manifest: Any = None
        with stage("Parsed the dbt project"):
            self.manifest = self.invoke("parse")
        if "casemix" not in self.config.load_dependencies():
            raise CasemixError("This project does not have the casemix package. Run `casemix init`, then `dbt deps`.")

    def build(self, *selection: str, on_progress: Callable[[int, int], None] | None = None) -> None:
        def report(event: EventMsg) -> None:
            if on_progress and event.info.name in ("LogModelResult", "LogSeedResult", "LogTestResult"):
                on_progress(event.data.index, getattr(event.data, "total", 0) or event.data.num_models)

        try:
            self.invoke("build", *selection, callback=report)
        except CasemixError:
            self.blame("expression_probes")
            raise
        self.free_memory()

    def blame(self, macro: str, **arguments: Any) -> None:
        """A warehouse's error does not name the setting at fault. `macro` gives a query for each, by its message."""
        try:
            probes = self.macro(macro, **arguments)
        except CasemixError:
            return  # The first error stands.
        for message, probe in probes.items():
            try:
                self.query(probe)
            except CasemixError as error:
                raise CasemixError(f"{message} {error}") from None

    def invoke(self, *arguments: str, callback: Callable[[EventMsg], None] | None = None) -> Any:
        runner = dbtRunner(manifest=self.manifest, callbacks=[callback] if callback else None)
        outcome = runner.invoke([*arguments, *self._options, *QUIET])
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if outcome.exception:
            raise explained([str(outcome.exception)])
        if not outcome.success:
            results: Any = outcome.result
            failed = [result for result in results if result.status in ("error", "fail")]
            raise explained(f"{result.node.name}: {without_values(result.message)}" for result in failed)
        return outcome.result

    def macro(self, name: str, /, **arguments: Any) -> Any:
        """What one of the package's macros returns."""
        with self._connection():
            return self._adapter.execute_macro(name, project="casemix", kwargs=arguments)

    def query(self, sql: str) -> pd.DataFrame:
        """The rows of a query, compactly: text is categorical and small whole numbers are int8."""
        with self._connection() as connection, self._adapter.connections.exception_handler(sql):
            return read_frame(self._adapter.type(), connection.handle, sql)

    def relation(self, model: str) -> str:
        """The name in SQL of one of the package's models."""
        node = self.manifest.nodes.get(f"model.casemix.{model}")
        if node is None:
            raise CasemixError("casemix has no encounters to work on. Set the var casemix_encounters.")
        return node.relation_name

    def is_built(self, model: str) -> bool:
        return self.macro("is_built", relation=self.relation(model))

    @property
    def _adapter(self) -> Any:
        return get_adapter_by_type(self.manifest.metadata.adapter_type)

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            with self._adapter.connection_named("casemix"):
                yield self._adapter.connections.get_thread_connection()
        # dbt-duckdb lets some of DuckDB's own errors through, and Arrow reports those of a fetch as OSError.
        except (DbtBaseException, duckdb.Error, OSError) as error:
            raise explained([without_values(str(error))]) from None


def _close_duckdb() -> None:
    """dbt-duckdb keeps its database open, and so locked, while the process lives. The next query opens it again."""
    if connections := sys.modules.get("dbt.adapters.duckdb.connections"):
        connections.DuckDBConnectionManager.close_all_connections()
