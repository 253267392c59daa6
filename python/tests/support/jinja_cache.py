"""The tests parse the same package hundreds of times, and dbt has Jinja read each of its files anew."""

from dbt_common.clients.jinja import MacroFuzzEnvironment


def cache_templates():
    for name in ("parse", "compile"):
        setattr(MacroFuzzEnvironment, name, _once_for_each_source(getattr(MacroFuzzEnvironment, name)))


def _once_for_each_source(method):
    results = {}

    def cached(environment, source):
        key = type(environment), source
        if key not in results:
            results[key] = method(environment, source)
        return results[key]

    return cached
