"""Renders the package's macros as DuckDB's SQL, so that `evaluate` and `import` read a file as a build would.

It is for macros that only write SQL. They see no var and can run no query: for those, use Project.macro.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

import duckdb
import jinja2

from casemix.warehouse.failures import explained
from casemix.warehouse.package import package_folder

JINJA = jinja2.Environment(extensions=["jinja2.ext.do"])
MACRO = re.compile(r"\{%-? macro (\w+)\(.*?endmacro -?%\}", re.DOTALL)


class Macros:
    """Macros(database).literal("x") is casemix.literal('x'). A ref() is the table of that name."""

    def __init__(self, database: duckdb.DuckDBPyConnection) -> None:
        self._database = database
        self._context = {
            "casemix": self,
            "return": _return,
            "var": lambda _name, default=None: default,
            "ref": lambda _package, name: name,
            "graph": {},
            "modules": {"re": re},
            "exceptions": {"raise_compiler_error": _fail},
            "adapter": {
                "dispatch": lambda name, _package: getattr(self, f"duckdb__{name}"),
                "get_column_schema_from_query": self._columns,
            },
        }

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in _sources():
            raise AttributeError(name)
        macro = partial(_call, vars(_template(name).make_module(self._context))["exported"])
        setattr(self, name, macro)
        return macro

    def _columns(self, sql: str) -> list[dict[str, str]]:
        return [{"name": name, "dtype": str(kind)} for name, kind, *_ in self._database.execute(sql).description]


class _Returned(Exception):
    """As in dbt, return() leaves a macro by raising."""


def _return(value: Any) -> NoReturn:
    raise _Returned(value)


def _fail(message: str) -> NoReturn:
    raise explained([message])


def _call(macro: Callable[..., str], /, *arguments: Any, **keywords: Any) -> Any:
    try:
        return macro(*arguments, **keywords)
    except _Returned as returned:
        return returned.args[0]


@cache
def _sources() -> dict[str, str]:
    texts = (path.read_text(encoding="utf-8") for path in (package_folder() / "macros").rglob("*.sql"))
    return {match[1]: match[0] for text in texts for match in MACRO.finditer(text)}


@cache
def _template(name: str) -> jinja2.Template:
    # Jinja does not export a name that starts with an underscore.
    return JINJA.from_string(_sources()[name].replace(f"macro {name}(", "macro exported(", 1))
