"""Spares dbt the work that it would repeat in each of the tests' hundreds of runs."""

import gc

from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment


def speed_up_dbt():
    for name in ("parse", "compile"):
        setattr(MacroFuzzEnvironment, name, _once_for_each_source(getattr(MacroFuzzEnvironment, name)))
    # To word a warning, each new adapter reads the source of every frame on pytest's deep stack.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    gc.set_threshold(100_000)
    gc.freeze()


def _once_for_each_source(method):
    results = {}

    def cached(environment, source):
        key = type(environment), source
        if key not in results:
            results[key] = method(environment, source)
        return results[key]

    return cached
