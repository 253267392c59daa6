"""The shipped specs with the var casemix_models laid over them."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from casemix.errors import CasemixError
from casemix.specs.checking import Mistake, Section, in_model, require_known, under
from casemix.specs.schema import ModelSpec, read_spec

SHIPPED = Path(__file__).with_name("shipped")
# A change to one of these mappings leaves its other entries as they were.
PATCHED = ("exclude", "selection", "counts", "warn_without", "benchmarks")

Given = dict[str, Any]


class Inheritance(Section):
    """The keys that merging itself reads. The others are checked once they are merged."""

    extends: str | None = None
    enabled: bool = True
    terms: list[Any] = []
    add_terms: list[Any] = []
    drop_terms: list[Any] = []


KEYS = list(ModelSpec.model_fields | Inheritance.model_fields)


@cache
def shipped() -> dict[str, Given]:
    """The files are numbered in the order in which their models are fitted."""
    files = sorted(SHIPPED.glob("*.yml"))
    return {name: spec for file in files for name, spec in yaml.safe_load(file.read_bytes()).items()}


def read_specs(own: Any) -> dict[str, ModelSpec | None]:
    """Every model by name, ours first, with None for one that is disabled. `own` is the var casemix_models."""
    own = {} if own is None else own
    if not isinstance(own, dict):
        raise CasemixError(f"casemix_models must be a mapping, not {own}.")
    specs = {}
    for name in shipped() | own:
        if not re.fullmatch("[a-z][a-z0-9_]{0,49}", str(name)) or name == "null":
            raise CasemixError(
                f'casemix_models: "{name}" cannot name a model. Use lower-case letters, digits and underscores.'
            )
        merged = _merged(name, own, ())
        with in_model(name):
            specs[name] = None if merged.get("enabled") is False else read_spec(merged)
    return specs


def _merged(name: str, own: dict[str, Any], children: tuple[str, ...]) -> Given:
    """A shipped model extends only shipped specs, so that a user's change to one of them changes no other."""
    changes = own[name] if name in own else shipped()[name]
    with in_model(name):
        if not isinstance(changes, dict):
            raise Mistake(" must be a mapping, with at least an outcome and terms.")
        if name in children:
            raise Mistake(": extends leads back to the model itself.")
        require_known(changes, KEYS)
        keys = Inheritance.model_validate({key: changes.get(key) for key in Inheritance.model_fields})
        with under("extends"):
            require_known([keys.extends] if keys.extends else [], shipped() | own)

    if keys.extends:
        parent = _merged(keys.extends, own if name in own else {}, (*children, name))
        parent |= {"description": None, "enabled": None}
    else:
        parent = _merged(name, {}, ()) if name in own and name in shipped() else {}
    merged = parent | {
        key: _patched(parent.get(key), value) if key in PATCHED else value
        for key, value in changes.items()
        if key not in ("extends", "add_terms")
    }
    return merged | {
        "terms": (merged.get("terms") or []) + keys.add_terms,
        "drop_terms": parent.get("drop_terms", []) + keys.drop_terms,
    }


def _patched(before: Any, change: Any) -> Any:
    """Null takes an entry out. A selection by another method inherits no option."""
    if not isinstance(change, dict):
        return change
    before = {"method": before} if isinstance(before, str) else before
    if isinstance(before, dict) and change.get("method", before.get("method")) == before.get("method"):
        change = before | change
    return {key: value for key, value in change.items() if value is not None}
