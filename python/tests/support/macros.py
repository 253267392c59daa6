"""The package's macros without dbt, for tests with too many cases to build each."""

import datetime
from types import SimpleNamespace

from casemix.warehouse import macros


class Macros(macros.Macros):
    """Adds what the macros that query the data need of dbt."""

    def __init__(self, database):
        super().__init__(database)
        self._context["modules"]["datetime"] = datetime
        self._context |= {
            "zip": zip,
            "execute": True,
            "model": {"package_name": "casemix", "resource_type": "macro"},
            "run_query": self._run_query,
        }

    def _run_query(self, sql):
        result = self._database.sql(sql)
        return SimpleNamespace(column_names=result.columns, rows=result.fetchall())
