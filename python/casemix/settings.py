"""Catches a misspelt var, which dbt would ignore while the default quietly applied."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from casemix.errors import CasemixError

PREFIX = "casemix_"


def require_known(names: Iterable[object], settings: Collection[str]) -> None:
    """settings: the keys of the macro defaults()."""
    for name in map(str, names):
        if not name.startswith(PREFIX) or name.removeprefix(PREFIX) not in settings:
            closest = get_close_matches(name.lower().removeprefix(PREFIX), settings, 1)
            fix = f"Did you mean {PREFIX}{closest[0]}?" if closest else "docs/settings.md lists those that it has."
            raise CasemixError(f"casemix has no var {name}. {fix}")
